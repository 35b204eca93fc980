package search

import (
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

type step = scenario.Step

// damages end, freeze or cut off servers.
var damages = []func(dice) move{
	func(d dice) move { return do(step{Crash: d.members()}) },
	func(d dice) move { return d.lasting(step{Hang: d.members()}) },
	func(d dice) move { return do(step{DeletePod: d.members()}) },
	func(d dice) move { return do(step{Evict: d.members()}) },
	func(d dice) move { return d.lasting(step{NodeDown: d.nodes()}) },
	func(d dice) move { return d.lasting(step{NodeIsolated: d.nodes()}) },
	func(d dice) move {
		i := d.IntN(d.plan.zones)
		return do(step{AddNodes: new(zone(i, 1))}, step{RemoveNodes: place(scenario.NodeName(zoneName(i), 1+d.IntN(d.plan.nodes)))})
	},
	func(d dice) move {
		cut := &scenario.Partition{Members: oneOf(d, d.members(), d.members(), d.nodes()), OneWay: d.chance(0.3)}
		if d.chance(0.3) {
			cut.From = d.members()
		}
		return d.lasting(step{Partition: cut})
	},
	func(d dice) move {
		return do(step{Delete: &scenario.Delete{Ref: scenario.Ref{Kind: kube.Pod, Of: d.member()}, Force: true}})
	},
	// The server outlives its pod.
	func(d dice) move {
		member := d.member()
		return do(d.lasting(step{KubeletDown: member}).do[0], step{Delete: &scenario.Delete{Ref: scenario.Ref{Kind: kube.Pod, Of: member}, Force: true}})
	},
	// Two outages, which no operator sees apart.
	func(d dice) move {
		victims, first, away := d.members(), d.between(15*time.Second, 40*time.Second), d.between(20*time.Second, 3*time.Minute)
		return do(
			step{Hang: victims, For: first}, sleep(first-scenario.Duration(time.Second)),
			step{OperatorDown: true, For: away}, sleep(away-d.between(time.Millisecond, 2*time.Second)),
			step{Hang: victims, For: d.between(10*time.Second, time.Minute)},
		)
	},
	// These faults are harmless alone, so each comes with the crash that makes it matter.
	func(d dice) move {
		return do(step{ReuseIPs: true}, step{Crash: d.members()})
	},
	func(d dice) move {
		shard := d.IntN(d.cluster.shards)
		lag := &scenario.Lag{Members: who(oneOf(d, scenario.Replica, scenario.LastReplica), shard), By: d.between(time.Second, 4*time.Second)}
		return do(step{ReplicationLag: lag, For: scenario.Duration(20 * time.Second)}, sleep(lag.By), step{Crash: who(scenario.Primary, shard)})
	},
}

// hindrances slow the operator down or mislead it, and excuse no loss.
var hindrances = []func(dice) move{
	func(d dice) move {
		return d.lasting(step{OperatorPartition: oneOf(d, d.members(), d.nodes(), who(scenario.All, scenario.AnyShard))})
	},
	func(d dice) move { return d.lasting(step{SlowSync: d.between(time.Second, 40*time.Second)}) },
	func(d dice) move {
		return d.lasting(step{ReplicationLag: &scenario.Lag{Members: d.members(), By: d.between(20*time.Millisecond, 2*time.Second)}})
	},
	func(d dice) move { return d.duringResize(step{FailMigrations: true}) },
	func(d dice) move { return d.duringResize(step{StallMigrations: true}) },
	func(d dice) move { return d.duringResize(step{LoadFunction: "library"}) },
	func(d dice) move { return d.lasting(step{NoCapacity: d.nodes()}) },
	func(d dice) move {
		return d.lasting(step{Quota: new(d.IntN(d.cluster.shards*(d.cluster.replicas+1) + 3))})
	},
	func(d dice) move {
		return d.lasting(step{SlowPull: &scenario.SlowPull{Takes: d.between(2*time.Second, time.Minute)}})
	},
	func(d dice) move { return d.lasting(step{FailPull: scenario.Everything}) },
	func(dice) move { return do(step{ReuseIPs: true}) },
	func(dice) move { return do(step{Sidecar: true}) },
	func(d dice) move { return do(step{SidecarDies: d.members()}) },
	func(d dice) move { return d.lasting(step{FailProbes: d.members()}) },
	func(d dice) move { return d.lasting(step{KubeletDown: d.nodes()}) },
	// The probe of an older pod fails while its server is full.
	func(d dice) move {
		victims := oneOf(d, d.members(), who(scenario.All, scenario.AnyShard))
		full := d.lasting(step{MaxClients: victims})
		if d.chance(0.5) {
			full.do = append(full.do, step{FailProbes: victims, For: full.do[0].For})
		}
		return full
	},
	func(d dice) move {
		return do(step{ClockSkew: d.offset()}, d.lasting(step{OperatorPartition: d.members()}).do[0])
	},
	func(d dice) move { return d.lingering(step{ClockJump: d.offset()}) },
	func(d dice) move {
		lasts := d.between(10*time.Second, 2*time.Minute)
		return do(
			step{Overwrites: scenario.Size(oneOf(d, 1, 2, 6) << 20), For: lasts}, step{SlowSync: d.between(time.Second, 10*time.Second), For: lasts},
			d.config(object{"resources": object{"memory": oneOf(d, "80Mi", "128Mi")}}),
		)
	},
	func(d dice) move { return d.duringResize(step{HyperLogLog: true}) },
	func(dice) move { return do(step{MutatingPolicy: true}) },
	func(dice) move { return do(step{NoResize: true}) },
	func(dice) move { return do(step{AddUser: "by_hand"}) },
	func(d dice) move { return d.lasting(step{OpenSlot: who(scenario.Primary, d.IntN(d.cluster.shards))}) },
	func(d dice) move { return d.lasting(step{Stranger: d.member()}) },
	func(d dice) move { return d.lasting(step{OperatorDown: true}) },
	func(d dice) move { return do(step{RestartOperator: &scenario.Restart{BeforeWrite: d.IntN(40)}}) },
	func(d dice) move { return do(step{RestartOperator: &scenario.Restart{BeforeWrite: d.IntN(12)}}) },
	func(d dice) move { return d.lingering(step{SecondOperator: true}) },
	func(d dice) move {
		return d.lingering(step{StaleCache: d.between(200*time.Millisecond, 15*time.Second)})
	},
	func(d dice) move { return d.lingering(step{APIErrors: oneOf(d, 2, 10, 30)}) },
	func(d dice) move { return d.lingering(step{LostReplies: oneOf(d, 5, 20, 50)}) },
}

// lasting spans the time-outs that matter: the node time-out, the Lease, a lost replica's and a lost
// shard's. A few outlast the longest, which are a stuck newcomer's and Kubernetes' own eviction.
func (d dice) lasting(fault step) move {
	if fault.For = d.between(time.Second, 150*time.Second); d.chance(0.04) {
		fault.For = d.between(150*time.Second, 7*time.Minute)
	}
	return do(fault)
}

// lingering is for faults that need other things to happen meanwhile.
func (d dice) lingering(fault step) move {
	fault.For = d.between(15*time.Second, 2*time.Minute)
	return do(fault)
}

func (d dice) duringResize(fault step) move {
	if fault.Verb().Lasts {
		fault.For = d.between(5*time.Second, 2*time.Minute)
	}
	return do(fault, patchCluster(object{"shards": int64(d.shards())}))
}

func (d dice) offset() scenario.Offset {
	return scenario.Offset(d.between(5*time.Second, 2*time.Hour)) * oneOf[scenario.Offset](d, 1, -1)
}

func who(who scenario.Who, shard int) scenario.Victims {
	return scenario.Victims{{Who: who, Shard: shard}}
}

func place(name string) scenario.Victims {
	return scenario.Victims{{Place: name, Shard: scenario.AnyShard}}
}

func (d dice) member() scenario.Victims {
	if d.chance(0.25) {
		return who(oneOf(d, scenario.Newest, scenario.Newest, scenario.Syncing, scenario.MigratingMember), scenario.AnyShard)
	}
	return who(oneOf(d, scenario.Primary, scenario.Primary, scenario.Replica), d.IntN(d.cluster.shards))
}

func (d dice) members() scenario.Victims {
	switch d.weighted(65, 17, 10, 8) {
	case 0:
		return d.member()
	case 1:
		return append(d.member(), d.member()...)
	case 2:
		return who(scenario.Members, d.IntN(d.cluster.shards))
	}
	return who(scenario.Primaries, scenario.AnyShard)
}

func (d dice) nodes() scenario.Victims {
	if d.chance(0.3) {
		return place(zoneName(d.IntN(d.plan.zones)))
	}
	return d.member()
}
