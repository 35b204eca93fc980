// Package search draws scenarios from seeds, runs them in memory, and shrinks those that fail.
package search

import (
	"fmt"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/fault"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

// plan is what a seed draws. It is coarser than a scenario, so that whatever is taken out of it,
// the rest still asks for something that can be had: each mistake comes with its correction.
type plan struct {
	seed         uint64
	zones, nodes int
	ipv6         bool
	requiredBy   bool
	// meshed injects a sidecar into every pod, and limitRange leaves the memory limit to the namespace.
	meshed, limitRange bool
	patience           string
	keys, rate         int
	pipelined          bool
	clusters           []shape
	// forms is true if the clusters get to settle before the first move.
	forms bool
	moves []move
	// deletesLast is true if the last cluster is deleted at the end.
	deletesLast bool
	// holdsLast is true if it was deleted earlier under deletionProtection, which is cleared at the end.
	holdsLast bool
}

// shape is a cluster as it is first applied.
type shape struct {
	name             string
	shards, replicas int
	tls, required    bool
	// full is a cache that holds more than fewer shards could.
	full bool
	// bigKey is the slot of a key that outweighs half of a full shard, or 0.
	bigKey int
	// ownBuffer lifts the limit on what is queued for a replica, which leaves only the operator to stop a sync.
	ownBuffer bool
	ioThreads bool
}

// move is a few steps that belong together, and the pause after them.
type move struct {
	// cluster is the one that it is about, and needsTLS whether that must have TLS.
	cluster  string
	needsTLS bool
	// makesStore marks the move that sets backups up, and needsStore those that depend on it.
	makesStore, needsStore bool
	do                     []scenario.Step
	pause                  []scenario.Step
	// undo corrects a mistake, once span more moves have been made.
	undo []scenario.Step
	span int
}

// Draw returns the scenario of a seed.
func Draw(seed uint64) *scenario.Scenario { return draw(seed).scenario() }

func (p plan) scenario() *scenario.Scenario {
	name := fmt.Sprintf("seed-%d", p.seed)
	s := &scenario.Scenario{File: name, Name: name, Seed: p.seed, Lenient: true, IPv6: p.ipv6, Manifests: p.menu()}
	if p.requiredBy {
		s.DefaultZoneSpread = string(v1alpha1.ZoneSpreadRequired)
	}
	for i := range p.zones {
		s.Zones = append(s.Zones, fault.Zone(i, p.nodes))
	}
	if p.meshed {
		s.Before = append(s.Before, scenario.Step{Sidecar: true})
	}
	if p.limitRange {
		s.Before = append(s.Before, scenario.Step{LimitRange: 64 << 20})
	}
	if p.keys > 0 {
		s.Data = &scenario.Data{Keys: p.keys}
	}
	if p.rate > 0 {
		s.Traffic = &scenario.Traffic{WritesPerSecond: p.rate, Pipelined: p.pipelined}
	}
	if p.forms {
		s.Steps = append(s.Steps, settle(5*time.Minute))
	}
	var last []scenario.Step
	for _, c := range p.clusters {
		s.Manifests = append(s.Manifests, c.manifests()...)
		if c.tls {
			s.Before = append(s.Before, p.about(c.name, certificate(c.name, firstSecret, "ca", "ca"))...)
		}
		if c.full {
			s.Steps = append(s.Steps, p.about(c.name, scenario.Step{Load: &scenario.Data{Keys: c.shards * fullShardKeys, ValueBytes: fullValueBytes}})...)
			if c.bigKey > 0 {
				s.Steps = append(s.Steps, p.about(c.name, scenario.Step{BigKey: &scenario.BigKey{Slot: c.bigKey, Size: 14 << 20}})...)
			}
			last = append(last, p.about(c.name, allowEviction())...)
			// A refill never evicts, so one that a smaller cluster has no room for waits until it is given up.
			if slices.ContainsFunc(p.moves, func(m move) bool { return m.makesStore && m.cluster == c.name }) {
				last = append(last, p.about(c.name, settle(2*time.Minute), giveRefillUp)...)
			}
		}
	}
	s.Steps = slices.Concat(s.Steps, p.steps(), last)
	if p.holdsLast {
		s.Steps = append(s.Steps, p.about(p.clusters[len(p.clusters)-1].name, patchCluster(object{"deletionProtection": nil}))...)
	}
	if p.deletesLast {
		s.Steps = append(s.Steps, scenario.Step{Delete: &scenario.Delete{Ref: scenario.Ref{Name: p.clusters[len(p.clusters)-1].name}}})
	}
	return s
}

func (p plan) steps() (steps []scenario.Step) {
	for i, m := range p.moves {
		steps = append(steps, p.about(m.cluster, slices.Concat(m.do, m.pause)...)...)
		for j, earlier := range p.moves[:i+1] {
			if min(j+earlier.span, len(p.moves)-1) == i {
				steps = append(steps, p.about(earlier.cluster, earlier.undo...)...)
			}
		}
	}
	return steps
}

// about names the cluster in each step, unless it is the first.
func (p plan) about(cluster string, steps ...scenario.Step) []scenario.Step {
	if cluster == p.clusters[0].name {
		return steps
	}
	steps = slices.Clone(steps)
	for i := range steps {
		steps[i].Cluster = cluster
	}
	return steps
}

func settle(within time.Duration) scenario.Step {
	return scenario.Step{Wait: &scenario.Wait{Settled: true, Within: scenario.Duration(within)}}
}

func sleep(d scenario.Duration) scenario.Step { return scenario.Step{Wait: &scenario.Wait{Time: d}} }
