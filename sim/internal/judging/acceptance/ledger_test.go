//go:build linux

package acceptance

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"
)

// ledger keeps what a cluster has acknowledged. No key is written twice, so no write can hide the loss of another.
type ledger struct {
	site

	mu           sync.Mutex
	issued       int
	acknowledged []string
	failures     []string
}

// writer sets each key to its valueOf, and returns the outcome for each.
type writer func(ctx context.Context, keys []string) []error

func valueOf(key string) string { return "value-of-" + key }

func oneByOne(client *redis.ClusterClient) writer {
	return func(ctx context.Context, keys []string) (errs []error) {
		for _, key := range keys {
			errs = append(errs, client.Set(ctx, key, valueOf(key), 0).Err())
		}
		return errs
	}
}

func pipelined(client *redis.ClusterClient) writer {
	return func(ctx context.Context, keys []string) (errs []error) {
		pipeline, replies := client.Pipeline(), make([]*redis.StatusCmd, len(keys))
		for i, key := range keys {
			replies[i] = pipeline.Set(ctx, key, valueOf(key), 0)
		}
		_, _ = pipeline.Exec(ctx) // each reply has its own error
		for _, reply := range replies {
			errs = append(errs, reply.Err())
		}
		return errs
	}
}

func (l *ledger) write(write writer, count int) {
	keys := make([]string, count)
	l.mu.Lock()
	for i := range keys {
		l.issued++
		keys[i] = "key:" + strconv.Itoa(l.issued)
	}
	l.mu.Unlock()

	errs := write(l.t.Context(), keys)
	l.mu.Lock()
	defer l.mu.Unlock()
	for i, err := range errs {
		if err == nil {
			l.acknowledged = append(l.acknowledged, keys[i])
		} else {
			l.failures = append(l.failures, fmt.Sprintf("%.1fs %s: %v", l.world.Now().Seconds(), keys[i], err))
		}
	}
}

// keepWriting writes a batch after each pause, until stop is called or the test ends.
func (l *ledger) keepWriting(write writer, batch int, pause time.Duration) (stop func()) {
	ctx, cancel := context.WithCancel(l.t.Context())
	var writing sync.WaitGroup
	writing.Go(func() {
		for ctx.Err() == nil {
			l.write(write, batch)
			time.Sleep(pause)
		}
	})
	stop = func() {
		cancel()
		writing.Wait()
	}
	l.t.Cleanup(stop)
	return stop
}

func (l *ledger) count() int {
	l.mu.Lock()
	defer l.mu.Unlock()
	return len(l.acknowledged)
}

// awaitMore waits for enough further writes to have reached every shard of a small cluster.
func (l *ledger) awaitMore() {
	l.t.Helper()
	l.Eventually(l.count).Should(BeNumerically(">", l.count()+40), "the writes have stopped")
}

func (l *ledger) expectNoFailure() {
	l.t.Helper()
	l.awaitMore()
	l.mu.Lock()
	defer l.mu.Unlock()
	l.Expect(l.failures[:min(len(l.failures), 10)]).To(BeEmpty(), "%d writes failed", len(l.failures))
}

// expectNoLoss reads back every write that has been acknowledged.
func (l *ledger) expectNoLoss(client *redis.ClusterClient) {
	l.t.Helper()
	l.mu.Lock()
	keys, failed := slices.Clone(l.acknowledged), slices.Clone(l.failures)
	l.mu.Unlock()
	l.Expect(keys).NotTo(BeEmpty())

	var lost []string
	for chunk := range slices.Chunk(keys, 2000) {
		replies := make([]*redis.StringCmd, len(chunk))
		l.Eventually(func() error {
			pipeline := client.Pipeline()
			for i, key := range chunk {
				replies[i] = pipeline.Get(l.t.Context(), key)
			}
			_, _ = pipeline.Exec(l.t.Context()) // each reply has its own error
			for _, reply := range replies {
				if err := reply.Err(); err != nil && !errors.Is(err, redis.Nil) {
					return err
				}
			}
			return nil
		}).Should(Succeed())
		for i, key := range chunk {
			if replies[i].Val() != valueOf(key) {
				lost = append(lost, key)
			}
		}
	}
	l.Expect(lost[:min(len(lost), 20)]).To(BeEmpty(), "%d of %d acknowledged writes are lost", len(lost), len(keys))
	l.step(fmt.Sprintf("%d acknowledged writes read back; %d others had failed %q", len(keys), len(failed), failed[:min(len(failed), 3)]))
}
