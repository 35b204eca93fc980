//go:build linux

package acceptance

import (
	"context"
	"maps"
	"slices"
	"sync"
	"time"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

const (
	threadedConfig = `
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: threaded}
spec: {baseRef: new, valkey: {io-threads: "2"}}
`
	library = "#!lua name=greetings\nserver.register_function('greet', function() return 'hello' end)"
)

func plannedChangesLoseNoWrite(s site) {
	ctx, c := s.t.Context(), s.cluster("scaling")
	s.Expect(s.world.AddZones(ctx, 2, "zone-d", "zone-e", "zone-f")).To(Succeed())
	s.create(threadedConfig)
	c.start("configRef: old, shards: 3, replicasPerShard: 1, placement: {zones: [zone-d, zone-e, zone-f]}")
	members := c.settle()

	client, takers, writes := c.stockClient(), &takers{}, &ledger{site: s}
	client.OnNewNode(takers.follow)
	for _, m := range primaries(members) {
		s.Expect(c.ask(m, login{}, "function", "load", library)).To(Equal("greetings"))
	}
	s.Eventually(func() int {
		writes.write(pipelined(client), 10_000)
		return writes.count()
	}).WithPolling(time.Millisecond).Should(BeNumerically(">=", 100_000))
	stopWriting := writes.keepWriting(oneByOne(client), 1, 2*time.Millisecond)

	change := func(name string, begin func()) {
		s.t.Helper()
		s.step(name)
		before := members
		takers.reset()
		begin()
		members = c.settle()
		everyone := slices.Concat(before, members)
		s.Expect(takers.shards(everyone)).To(ContainElements(shardsOf(before)), "shards that took writes during: %s", name)
		// A new shard may get its first slots only as the change ends.
		s.Eventually(takers.shards).WithArguments(everyone).Should(Equal(shardsOf(everyone)))
		for _, m := range primaries(members) {
			s.Expect(c.ask(m, login{}, "fcall", "greet", 0)).To(Equal("hello"), "the function library on %s", m.Name)
		}
	}
	expectVersion := func(version string) {
		s.t.Helper()
		for _, m := range members {
			s.Expect(c.info(m, login{}, "valkey_version")).To(Equal(version))
		}
	}
	expectTwoThreads := func() {
		s.t.Helper()
		for _, m := range members {
			s.Eventually(c.ask).WithArguments(m, login{}, "config", "get", "io-threads").Should(Equal("map[io-threads:2]"))
		}
	}

	change("scale from 3 shards to 5", func() { s.kubectl("scale", "--namespace=scaling", "valkeycluster/scaling", "--replicas=5") })
	s.Expect(primaries(members)).To(HaveLen(5))
	change("scale from 5 shards to 2", func() { c.edit("shards: 2") })

	expectVersion("9.0.3")
	change("roll from 9.0.3 to 9.1.0", func() { c.edit("configRef: new") })
	expectVersion("9.1.0")

	host := primaries(members)[0].Host
	change("drain the Node of a primary", func() { s.kubectl("drain", host, "--delete-emptydir-data", "--timeout=3m") })
	s.Expect(members).To(HaveEach(HaveField("Host", Not(Equal(host)))))

	change("roll to io-threads 2", func() { c.edit("configRef: threaded") })
	expectTwoThreads()
	stopPipelines := writes.keepWriting(pipelined(client), 200, 20*time.Millisecond)
	change("scale from 2 shards to 3 under pipelined writes", func() { c.edit("shards: 3") })
	stopPipelines()
	expectTwoThreads()

	stopWriting()
	writes.expectNoLoss(client)
	c.remove()
}

// takers are the servers that have acknowledged a write. It is a hook that only watches.
type takers struct{ endpoints sync.Map }

func (t *takers) follow(node *redis.Client) { node.AddHook(takerHook{t, node.Options().Addr}) }
func (t *takers) reset()                    { t.endpoints.Clear() }

func (t *takers) shards(members []world.Member) []int {
	return shardsOf(slices.DeleteFunc(slices.Clone(members), func(m world.Member) bool {
		_, took := t.endpoints.Load(endpoint(m.Server.Addr))
		return !took
	}))
}

func shardsOf(members []world.Member) []int {
	shards := map[int]bool{}
	for _, m := range members {
		shards[m.Shard] = true
	}
	return slices.Sorted(maps.Keys(shards))
}

type takerHook struct {
	*takers
	endpoint string
}

func (takerHook) DialHook(next redis.DialHook) redis.DialHook { return next }

func (takerHook) ProcessPipelineHook(next redis.ProcessPipelineHook) redis.ProcessPipelineHook {
	return next
}

func (h takerHook) ProcessHook(next redis.ProcessHook) redis.ProcessHook {
	return func(ctx context.Context, cmd redis.Cmder) error {
		err := next(ctx, cmd)
		if err == nil && cmd.Name() == "set" {
			h.endpoints.Store(h.endpoint, true)
		}
		return err
	}
}
