package invariant

import (
	"slices"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// manualFailoverTime is how long Valkey keeps trying a coordinated failover.
const manualFailoverTime = 5 * time.Second

// order is a coordinated failover that the operator has asked for.
type order struct {
	replica string
	shard   int
	at      time.Duration
}

// mostInMotion is the highest maxParallelShards that any spec of the episode comes to.
func (w *watch) mostInMotion() int {
	most := 1
	for _, limit := range w.parallelLimits {
		n := int(limit.IntVal)
		if limit.Type == intstr.String {
			percent, _ := strconv.Atoi(strings.TrimSuffix(limit.StrVal, "%"))
			n = (percent*slices.Max(w.shardCounts) + 99) / 100
		}
		most = max(most, n)
	}
	return most
}

// checkMotion judges a successor in a shard that no fault and no maintenance has touched.
func (w *watch) checkMotion(m moment, node *v1alpha1.ValkeyNode, size int) {
	c, shard := w.checker, int(node.Spec.ShardIndex)
	free := func(shard int) bool { return w.disturbance(shard).orderly() && !slices.Contains(w.evacuated, shard) }
	orderly := func(shard int) bool { return w.disturbance(shard).orderly() }
	early, late := w.sizes(m.early, node), w.sizes(m.late, node)
	inMotion := func(counted func(int) bool) (shards []int) {
		for other, members := range late {
			if other != shard && members > size && counted(other) && (c.exact || early[other] > size) {
				shards = append(shards, other)
			}
		}
		slices.Sort(shards)
		return shards
	}
	// Node maintenance does not wait for a successor that is stalled or held.
	counted := free
	if !free(shard) {
		counted = func(other int) bool { return orderly(other) && w.advances(m, other) }
	}
	others := inMotion(counted)
	if c.binds(OneShardInMotion, orderly(shard)) && len(others) >= w.mostInMotion() {
		c.fail(OneShardInMotion, "%s is a successor in shard %d, while shards %v still have one, and the limit is %d", node.Name, shard, others, w.mostInMotion())
	}
	if len(others) > 0 && c.binds(CanaryFirst, free(shard)) && !w.tried(m.early, node.Spec.Image) && !w.tried(m.late, node.Spec.Image) {
		c.fail(CanaryFirst, "%s is a successor in shard %d, while shards %v have one too, and no shard runs only %s yet", node.Name, shard, others, node.Spec.Image)
	}
}

// advances reports whether the shard has a member to take off its Node, and nothing holds its successor up.
func (w *watch) advances(m moment, shard int) bool {
	members := m.early.Where(func(o *world.Member) bool { return o.Shard == shard && !o.Retired() })
	// A second operator may have added the successor since this pass began.
	refused := m.late.Where(func(o *world.Member) bool { return o.Shard == shard && o.Pod == nil && w.standingOf(o).podRefused })
	return w.disturbance(shard) == 0 && slices.ContainsFunc(members, w.mustLeave) && len(refused) == 0 &&
		!slices.ContainsFunc(members, func(o *world.Member) bool { return stuck(o) || stuck(m.late.Member(o.Name)) })
}

func (c *Checker) notePodRefused(call world.Call) {
	if _, isPod := call.Object.(*corev1.Pod); !isPod || !call.Failed || call.Verb != world.Create || call.Before == nil {
		return
	}
	key := world.ClusterOf(call.Object)
	if m := call.Before.Cluster(key).Member(call.Object.GetName()); m != nil {
		c.watch(key).standingOf(m).podRefused = true
	}
}

// stuck is true of a member that neither answers nor is starting in the ordinary way.
func stuck(m *world.Member) bool {
	switch {
	case m == nil || m.Pod == nil:
		return true
	case m.Server != nil:
		return !m.Reachable()
	}
	return podIs(m.Pod, corev1.PodScheduled, corev1.ConditionFalse) || slices.ContainsFunc(m.Pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.State.Waiting == nil || s.State.Waiting.Reason != "ContainerCreating"
	})
}

func (w *watch) mustLeave(m *world.Member) bool {
	for _, host := range w.checker.truth.Hosts {
		if host.Name == m.Host {
			return underMaintenance(host)
		}
	}
	return false
}

// tried reports whether some shard has members of the image, and no others.
func (w *watch) tried(cluster *world.Cluster, image string) bool {
	members := cluster.Where(func(m *world.Member) bool { return m.Node != nil && !m.Retired() })
	return slices.ContainsFunc(members, func(m *world.Member) bool {
		return m.Node.Spec.Image == image && m.Server != nil && !slices.ContainsFunc(members, func(other *world.Member) bool {
			return other.Shard == m.Shard && other.Node.Spec.Image != image && w.counts(other)
		})
	})
}

// checkTurn: a planned failover is not asked for while another shard's is under way. A primary that is being evicted cannot wait.
func (w *watch) checkTurn(m moment, replica *world.Member) {
	last := w.lastOrder
	w.lastOrder = order{replica.Name, replica.Shard, m.At}
	if last.replica == "" || last.shard == replica.Shard || m.At-last.at > manualFailoverTime {
		return
	}
	pending := m.throughout(func(cluster *world.Cluster) bool {
		heir := cluster.Member(last.replica)
		return heir != nil && heir.Server != nil && heir.Server.Replica
	})
	if w.checker.binds(FailoversTakeTurns, w.disturbance(replica.Shard).orderly() && w.disturbance(last.shard).orderly()) && pending {
		w.checker.fail(FailoversTakeTurns, "%s was told to take over shard %d before %s had taken over shard %d", replica.Name, replica.Shard, last.replica, last.shard)
	}
}
