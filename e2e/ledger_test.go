package e2e

import (
	"context"
	"regexp"
	"strconv"
	"sync"
	"sync/atomic"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"
)

// digits tell apart errors that are of one kind.
var digits = regexp.MustCompile(`\d+`)

// ledger is every key whose write a cluster has acknowledged. Each key is its own value.
type ledger struct {
	cluster   cluster
	attempted int
	keys      []string
}

// writeDuring writes before, throughout and after change, and then reads the whole ledger back.
func (l *ledger) writeDuring(t *testing.T, change func()) {
	t.Helper()
	g := newGomega(t)
	valkey := l.cluster.connect(t)
	ctx, cancel := context.WithCancel(t.Context())
	var acknowledged atomic.Int64
	failures := map[string]int{}
	var writer sync.WaitGroup
	writer.Go(func() {
		for ctx.Err() == nil {
			l.attempted++
			key := "key-" + strconv.Itoa(l.attempted)
			if err := valkey.Set(context.WithoutCancel(ctx), key, key, 0).Err(); err == nil {
				l.keys = append(l.keys, key)
				acknowledged.Add(1)
			} else {
				failures[digits.ReplaceAllString(err.Error(), "N")]++
			}
			time.Sleep(2 * time.Millisecond)
		}
	})
	stop := sync.OnceFunc(func() {
		cancel()
		writer.Wait()
		g.Expect(valkey.Close()).To(Succeed())
	})
	defer stop()
	writesFlow := func() { g.Eventually(acknowledged.Load).Should(BeNumerically(">", acknowledged.Load()+100)) }

	writesFlow()
	change()
	writesFlow()
	stop()

	t.Logf("%d writes acknowledged; failed: %v", acknowledged.Load(), failures)
	l.readBack(t)
}

func (l *ledger) readBack(t *testing.T) {
	t.Helper()
	g := newGomega(t)
	valkey := l.cluster.connect(t)
	defer func() { g.Expect(valkey.Close()).To(Succeed()) }()
	pipeline := valkey.Pipeline()
	replies := make([]*redis.StringCmd, len(l.keys))
	for i, key := range l.keys {
		replies[i] = pipeline.Get(t.Context(), key)
	}
	_, err := pipeline.Exec(t.Context())
	g.Expect(err).To(Or(Succeed(), MatchError(redis.Nil)))
	var lost []string
	for i, key := range l.keys {
		if replies[i].Val() != key {
			lost = append(lost, key)
		}
	}
	g.Expect(lost).To(BeEmpty(), "acknowledged writes were lost")
}
