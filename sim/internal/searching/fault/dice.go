package fault

import (
	"math"
	"math/rand/v2"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

// Dice draws victims and times that suit one cluster.
type Dice struct {
	*rand.Rand
	// Zones counts the zones, and NodesPerZone the Nodes of each.
	Zones, NodesPerZone int
	// Shards and Replicas are the size that the cluster starts with, and Config names its ValkeyConfig.
	Shards, Replicas int
	Config           string
}

// Chance is true with probability p.
func (d Dice) Chance(p float64) bool { return d.Float64() < p }

func oneOf[T any](d Dice, choices ...T) T { return choices[d.IntN(len(choices))] }

// Weighted returns an index, in proportion to the weights.
func (d Dice) Weighted(weights ...int) int {
	total := 0
	for _, weight := range weights {
		total += weight
	}
	for i, n := 0, d.IntN(total); ; i++ {
		if n -= weights[i]; n < 0 {
			return i
		}
	}
}

// Between draws a time whose order of magnitude is even between two bounds.
func (d Dice) Between(shortest, longest time.Duration) scenario.Duration {
	scale := math.Pow(float64(longest)/float64(shortest), d.Float64())
	return scenario.Duration(time.Duration(float64(shortest) * scale).Round(time.Millisecond))
}

// ShardCount leans small, since most faults need few members to show and every member costs time.
func (d Dice) ShardCount() int { return 1 + d.Weighted(20, 22, 28, 9, 6, 4, 2, 1, 1, 1, 1, 1) }

// Member draws a phrase for one member.
func (d Dice) Member() scenario.Victims {
	if d.Chance(0.25) {
		return who(oneOf(d, scenario.Newest, scenario.Newest, scenario.Syncing, scenario.MigratingMember), scenario.AnyShard)
	}
	return who(oneOf(d, scenario.Primary, scenario.Primary, scenario.Replica), d.IntN(d.Shards))
}

// Members draws phrases for one member or several.
func (d Dice) Members() scenario.Victims {
	switch d.Weighted(65, 17, 10, 8) {
	case 0:
		return d.Member()
	case 1:
		return append(d.Member(), d.Member()...)
	case 2:
		return who(scenario.Members, d.IntN(d.Shards))
	}
	return who(scenario.Primaries, scenario.AnyShard)
}

// Nodes draws a zone, or the Node of a member.
func (d Dice) Nodes() scenario.Victims {
	if d.Chance(0.3) {
		return place(ZoneName(d.IntN(d.Zones)))
	}
	return d.Member()
}

// lasting spans the time-outs that matter: the node time-out, the Lease, a lost replica's and a lost
// shard's. A few outlast the longest, which are a stuck newcomer's and Kubernetes' own eviction.
func (d Dice) lasting(fault step) []step {
	if fault.For = d.Between(time.Second, 150*time.Second); d.Chance(0.04) {
		fault.For = d.Between(150*time.Second, 7*time.Minute)
	}
	return do(fault)
}

// lingering is for faults that need other things to happen meanwhile.
func (d Dice) lingering(fault step) []step {
	fault.For = d.Between(15*time.Second, 2*time.Minute)
	return do(fault)
}

func (d Dice) duringResize(fault step) []step {
	if fault.Verb().Lasts {
		fault.For = d.Between(5*time.Second, 2*time.Minute)
	}
	return do(fault, step{Patch: &scenario.Patch{Spec: scenario.Fields{"shards": int64(d.ShardCount())}}})
}

func (d Dice) changeMemory() step {
	spec := scenario.Fields{"resources": map[string]any{"memory": oneOf(d, "80Mi", "128Mi")}}
	return step{Patch: &scenario.Patch{Ref: scenario.Ref{Kind: kube.ValkeyConfig, Name: d.Config}, Spec: spec}}
}

func (d Dice) offset() scenario.Offset {
	return scenario.Offset(d.Between(5*time.Second, 2*time.Hour)) * oneOf[scenario.Offset](d, 1, -1)
}

// ZoneName names the i-th zone of a drawn scenario.
func ZoneName(i int) string { return "zone-" + string(rune('a'+i)) }

// Zone returns some Nodes for the i-th zone of a drawn scenario.
func Zone(i, nodes int) scenario.Zone {
	return scenario.Zone{Name: ZoneName(i), Nodes: nodes, Labels: map[string]string{"pool": "cache"}, PodsPerNode: 500}
}

func who(who scenario.Who, shard int) scenario.Victims {
	return scenario.Victims{{Who: who, Shard: shard}}
}

func everyone() scenario.Victims { return who(scenario.All, scenario.AnyShard) }

func place(name string) scenario.Victims {
	return scenario.Victims{{Place: name, Shard: scenario.AnyShard}}
}
