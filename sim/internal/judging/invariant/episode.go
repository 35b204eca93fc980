package invariant

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/labels"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/lineage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// episode is what has been asked of a cluster, and done to it, since it last settled.
// The operator may be working towards any of the specs that it has had in that time.
type episode struct {
	// told is every fault that the cluster has had, and touched what the truth shows of them in each shard.
	told    Disturbance
	touched map[int]Disturbance
	// bereft holds the shards that have lost writes with an excuse.
	bereft map[int]bool
	// stoodIn holds the shards that have taken slots which a fault left without a copy.
	stoodIn map[int]bool
	// forfeited are the slots that have started empty, or moved with writes missing, away from a shard that had an excuse.
	forfeited admin.Slots
	// balanced is true once it has asked for a load balancer, and barred if its config has not allowed one since.
	balanced, barred bool
	edits            int
	// shardCounts and replicaCounts are the values that the spec has had, in order.
	shardCounts, replicaCounts []int
	parallelLimits             []intstr.IntOrString
	evictionAllowed            bool
	// fewestZones is the least number of zones that members could go to.
	fewestZones int

	// zonesAtRest counts each shard's zones when it last settled.
	zonesAtRest map[int]int
	failovers   map[int]int
	lastOrder   order
	// gave and took hold the shards that slots have left and reached.
	gave, took []int
	// evacuated holds the shards that have had a member on a Node under maintenance.
	evacuated []int
	passage   passage

	// uid, generation and hosts are what was last taken in.
	uid        types.UID
	generation int64
	hosts      []*corev1.Node
}

func newEpisode(edits int) episode {
	return episode{edits: edits, touched: map[int]Disturbance{}, bereft: map[int]bool{}, stoodIn: map[int]bool{}, zonesAtRest: map[int]int{}, failovers: map[int]int{}}
}

// Edited tells of an edit, which may cost each shard one failover.
func (c *Checker) Edited() {
	c.edits++
	for _, w := range c.clusters {
		w.edits++
		w.refused = refusal{}
	}
}

// Settled begins a new episode. The faults that are still in force must be told again.
func (c *Checker) Settled() {
	c.judged(Settles)
	clear(c.silenced)
	c.edits = 0
	roundOpen := slices.ContainsFunc(c.clusters, func(w *watch) bool { return !w.Now.Deleted() && w.Now.Object.Spec.Paused })
	for _, w := range c.clusters {
		if w.undoable = append(w.undoable, w.passage.had...); !roundOpen {
			w.undoable = nil
		}
		w.episode = newEpisode(0)
		for i := range w.members {
			s := &w.members[i]
			s.troubled, s.sent = s.ailing || s.unseen, nil
			// One that was given up may run on under a silent kubelet.
			s.passedOver = s.passedOver && (s.troubled || s.dismissed)
		}
		// What a fault that is still in force has set going may land just after it has healed.
		for _, life := range w.Lives {
			if s := w.standing(life); life.Running && (s.ailing || s.passedOver && s.dismissed) {
				w.touch(life.Shard, Damaged)
			}
		}
		if w.Now != nil {
			w.widen(w.Now)
		}
		for _, shard := range w.Now.Shards() {
			w.zonesAtRest[shard.Primary.Shard] = len(world.ZonesOf(shard.Copies()))
		}
	}
}

// Audited judges a reading back of all writes. It catches the losses of a world that sends no notices.
func (c *Checker) Audited(cluster types.NamespacedName, ledger world.Ledger) {
	w := c.watch(cluster)
	w.countQuiet()
	if ledger.Lost > w.lost && w.mustKeep(ledger.Astray) {
		c.fail(NothingLost, "%d acknowledged writes of cluster %s do not read back, and no fault excuses it", ledger.Lost-w.lost, cluster.Name)
	}
	w.lost = ledger.Lost
}

// mustKeep reports whether no fault excuses a loss in some of these slots. With none named, any shard's excuse will do.
func (w *watch) mustKeep(slots admin.Slots) bool {
	if len(slots) == 0 {
		return !slices.ContainsFunc(w.Lives, func(life *lineage.Life) bool { return !w.disturbance(life.Shard).lossless() })
	}
	return slices.ContainsFunc(w.Lives, func(life *lineage.Life) bool {
		return len(life.Owned.Intersect(slots).Without(w.forfeited)) > 0 && w.disturbance(life.Shard).lossless()
	})
}

// widen takes in the cluster's spec and the state of the Nodes.
func (w *watch) widen(cluster *world.Cluster) {
	if cluster.Object == nil {
		return
	}
	w.followMenu(cluster)
	w.evictionAllowed = w.evictionAllowed || cluster.Object.Annotations[v1alpha1.AnnotationAllowEviction] == "true"
	truth, spec := w.checker.truth, &cluster.Object.Spec
	if networking := spec.Networking; networking != nil && networking.Expose != nil && networking.Expose.Type == v1alpha1.ExposeLoadBalancer {
		w.balanced = true
	}
	if w.balanced {
		allowed := w.checker.Menu.resolve(spec.ConfigRef).allowsBalancer
		w.barred = w.barred || allowed == nil || !*allowed
	}
	if cluster.Object.UID != w.uid || cluster.Object.Generation != w.generation || !slices.Equal(truth.Hosts, w.hosts) {
		// A Node that has fallen silent takes no pod, long before it is tainted.
		heard := slices.DeleteFunc(slices.Clone(truth.Hosts), func(host *corev1.Node) bool { return w.checker.silenced[host.Name] != 0 })
		zones := len(usableZones(heard, spec.Placement))
		if w.shardCounts == nil || zones < w.fewestZones {
			w.fewestZones = zones
		}
		w.uid, w.generation, w.hosts = cluster.Object.UID, cluster.Object.Generation, truth.Hosts
		w.shardCounts = slices.Compact(append(w.shardCounts, int(spec.Shards)))
		w.replicaCounts = slices.Compact(append(w.replicaCounts, int(spec.ReplicasPerShard)))
		if limit := spec.MaxParallelShards; limit != nil {
			w.parallelLimits = slices.Compact(append(w.parallelLimits, *limit))
		}
	}
	for _, host := range truth.Hosts {
		if !underMaintenance(host) {
			continue
		}
		for i := range cluster.Members {
			if m := &cluster.Members[i]; m.Host == host.Name && !slices.Contains(w.evacuated, m.Shard) {
				w.evacuated = append(w.evacuated, m.Shard)
			}
		}
	}
}

func underMaintenance(host *corev1.Node) bool {
	return host.Spec.Unschedulable || slices.ContainsFunc(host.Spec.Taints, func(t corev1.Taint) bool {
		return t.Key == "karpenter.sh/disrupted" || t.Key == "ToBeDeletedByClusterAutoscaler"
	})
}

// allows reports whether a placement lets members be on a Node.
func allows(placement *v1alpha1.Placement, host *corev1.Node) bool {
	return placement == nil || (len(placement.Zones) == 0 || slices.Contains(placement.Zones, host.Labels[corev1.LabelTopologyZone])) &&
		labels.ValidatedSetSelector(placement.NodeSelector).Matches(labels.Set(host.Labels))
}

// usableZones lists the zones that have an allowed Node with no taint and no cordon.
func usableZones(hosts []*corev1.Node, placement *v1alpha1.Placement) (zones []string) {
	for _, host := range hosts {
		zone := host.Labels[corev1.LabelTopologyZone]
		if !host.Spec.Unschedulable && len(host.Spec.Taints) == 0 && allows(placement, host) && !slices.Contains(zones, zone) {
			zones = append(zones, zone)
		}
	}
	return zones
}
