package fault

import (
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

// Draws returns all that the search may draw.
func Draws() (damages, hindrances []Draw) {
	for _, fault := range all {
		damages, hindrances = append(damages, fault.Damages...), append(hindrances, fault.Hindrances...)
	}
	return append(damages, combinations...), hindrances
}

// combinations are the damages that belong to no one fault.
var combinations = []Draw{
	func(d Dice) []step { return do(forceOut(d.Member())) },
	// The server outlives its pod.
	func(d Dice) []step {
		member := d.Member()
		return append(d.lasting(step{KubeletDown: member}), forceOut(member))
	},
	// Two outages, which no operator sees apart.
	func(d Dice) []step {
		victims, first, away := d.Members(), d.Between(15*time.Second, 40*time.Second), d.Between(20*time.Second, 3*time.Minute)
		return do(
			step{Hang: victims, For: first}, sleep(first-scenario.Duration(time.Second)),
			step{OperatorDown: true, For: away}, sleep(away-d.Between(time.Millisecond, 2*time.Second)),
			step{Hang: victims, For: d.Between(10*time.Second, time.Minute)},
		)
	},
	// These faults are harmless alone, so each comes with the crash that makes it matter.
	func(d Dice) []step { return do(step{ReuseIPs: true}, step{Crash: d.Members()}) },
	func(d Dice) []step {
		shard := d.IntN(d.Shards)
		lag := &scenario.Lag{Members: who(oneOf(d, scenario.Replica, scenario.LastReplica), shard), By: d.Between(time.Second, 4*time.Second)}
		return do(step{ReplicationLag: lag, For: scenario.Duration(20 * time.Second)}, sleep(lag.By), step{Crash: who(scenario.Primary, shard)})
	},
	// A member dies while a newcomer is still trying to meet it.
	func(d Dice) []step {
		return do(
			step{DeletePod: who(scenario.Replica, d.IntN(d.Shards))}, await("Tune"),
			step{Partition: &scenario.Partition{Members: who(scenario.Newest, scenario.AnyShard)}, For: d.Between(3*time.Second, 10*time.Second)},
			await("Meet"), step{Crash: who(scenario.Primary, d.IntN(d.Shards))},
		)
	},
	// Most primaries are cut off, together with a replica that they can elect.
	func(d Dice) []step {
		victims := who(scenario.Replica, d.Shards-1)
		for shard := range d.Shards/2 + 1 {
			victims = append(victims, who(scenario.Primary, shard)...)
		}
		return d.lingering(step{NodeIsolated: victims})
	},
}

func forceOut(member scenario.Victims) step {
	return step{Delete: &scenario.Delete{Ref: scenario.Ref{Kind: kube.Pod, Of: member}, Force: true}}
}

func await(action string) step {
	return step{Wait: &scenario.Wait{Action: action, Within: scenario.Duration(10 * time.Second)}}
}

func sleep(d scenario.Duration) step { return step{Wait: &scenario.Wait{Time: d}} }
