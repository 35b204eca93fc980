package valkeyfake

import (
	"fmt"
	"testing"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func BenchmarkForm(b *testing.B) {
	for _, size := range []struct{ clusters, shards, replicas int }{{1, 3, 1}, {1, 12, 3}, {1, 200, 1}, {1000, 3, 1}} {
		b.Run(fmt.Sprintf("%dx%d", size.clusters, size.shards*(size.replicas+1)), func(b *testing.B) {
			for b.Loop() {
				l := newLab(b, 1)
				for range size.clusters {
					l.cluster(size.shards, size.replicas)
				}
			}
		})
	}
}

// BenchmarkRoll forms a cluster of 48 and replaces every member, one at a time.
func BenchmarkRoll(b *testing.B) {
	for b.Loop() {
		l := newLab(b, 1)
		s := l.cluster(12, 3)
		for _, shard := range s {
			for i := len(shard) - 1; i >= 0; i-- {
				old, successor := shard[i], l.join(s)
				l.must(l.Replicate(ctx, l.at(successor), shard[0].ID()))
				l.wait(4 * time.Second)
				if i == 0 {
					l.must(l.Failover(ctx, l.at(successor), admin.Coordinated))
					l.wait(time.Second)
				}
				shard[i] = successor
				old.Terminate()
				l.forget(old, s.all()...)
			}
		}
		if got := l.Counts().Handovers; got != len(s) {
			b.Fatalf("%d shards were handed over", got)
		}
	}
}

func BenchmarkInspect(b *testing.B) {
	l := newLab(b, 1)
	target := l.at(l.cluster(3, 1)[0][1])
	for b.Loop() {
		_, err := l.Inspect(ctx, target)
		l.must(err)
	}
}

func BenchmarkWrite(b *testing.B) {
	l := newLab(b, 1)
	addr, c := ips(l.cluster(3, 2)[0][0])[0], l.NewWriter(0, 100)
	for b.Loop() {
		c.Write(addr)
		l.wait(time.Millisecond)
	}
}
