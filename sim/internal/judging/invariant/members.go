package invariant

import (
	"slices"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/lineage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// surge is how many members a shard may have beyond those asked for.
const surge = 1

// counts reports whether a member takes up one of its shard's places. One that is retired or dead
// does not, and nor does one that the operator may have had reason to give up.
func (w *watch) counts(m *world.Member) bool {
	life := w.Admit(m.Name, m.Shard)
	dead := m.Server == nil && life.Server != nil || m.Pod == nil && life.HadPod || m.Pod != nil && exited(m.Pod)
	return !dead && !m.Retired() && !w.standing(life).troubled && w.checker.silenced[m.Host] == 0
}

func exited(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodFailed || slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.Name == "valkey" && s.State.Terminated != nil
	})
}

// sizes counts each shard's members once node has been added.
func (w *watch) sizes(cluster *world.Cluster, node *v1alpha1.ValkeyNode) map[int]int {
	sizes := map[int]int{int(node.Spec.ShardIndex): 1}
	for _, m := range cluster.Where(w.counts) {
		if m.Name != node.Name {
			sizes[m.Shard]++
		}
	}
	return sizes
}

func (w *watch) checkAddition(m moment, node *v1alpha1.ValkeyNode) {
	c, shard := w.checker, int(node.Spec.ShardIndex)
	size, shards := 1+slices.Max(w.replicaCounts), slices.Max(w.shardCounts)
	// Members that another pass has just added count too: names must make a second creation fail.
	sizes := w.sizes(m.late, node)
	if !c.exact && m.late.Member(node.Name) == nil {
		return
	}
	c.judged(MembersBounded)
	if sizes[shard] > size+surge {
		c.fail(MembersBounded, "%s makes %d members in shard %d, where %d are asked for and the surge is %d", node.Name, sizes[shard], shard, size, surge)
	}
	if len(sizes) > shards && sizes[shard] == 1 {
		c.fail(MembersBounded, "%s makes %d shards, where %d are asked for", node.Name, len(sizes), shards)
	}
	if sizes[shard] > size {
		w.checkMotion(m, node, size)
	}
}

// checkDeletion judges the deletion of a pod, or of the ValkeyNode that owns it.
func (w *watch) checkDeletion(m moment) {
	victim, kind := m.Before.Cluster(w.Key).Member(m.Object.GetName()), kube.KindOf(m.Object)
	if (kind == kube.Pod || kind == kube.ValkeyNode) && victim.HoldsCopy() && victim.Pod != nil && victim.Pod.DeletionTimestamp == nil && runsIn(victim) {
		w.checkRemoval(m, victim)
	}
}

// runsIn is false of a server that has outlived its pod, and shares only a name with a restored copy of that.
func runsIn(m *world.Member) bool { return m.Server.Pod == nil || m.Server.Pod.UID == m.Pod.UID }

// checkShutDown: only a server whose pod is gone or going is shut down, and as a deletion would be.
func (w *watch) checkShutDown(m moment) {
	victim := recipient(m.Call, m.Before.Cluster(w.Key))
	if !victim.Retired() {
		w.checker.fail(LastCopyKept, "%s was shut down, though it is a member", victim.Name)
	} else if victim.HoldsCopy() {
		w.checkRemoval(m, victim)
	}
}

// checkKill: no primary passes its memory limit, unless the operator could not watch it. What
// follows from the kill of a copy is as after any crash.
func (w *watch) checkKill(life *lineage.Life, notice world.Notice) {
	if len(life.Owned) > 0 && w.checker.binds(WithinLimit, w.disturbance(life.Shard).watched() && !notice.InBurst) {
		w.checker.fail(WithinLimit, "%s, a primary, was killed at its memory limit", life.Name)
	}
	if len(life.Owned) > 0 || life.Server != nil && life.Server.Synced {
		w.touch(life.Shard, Damaged)
	}
}

func (w *watch) checkRemoval(m moment, victim *world.Member) {
	c := w.checker
	// An inexact truth shows the victim only as it was before the call.
	was := func(so func(*world.Member) bool) bool {
		return so(victim) && so(m.early.Member(victim.Name)) && (!c.exact || so(m.late.Member(victim.Name)))
	}
	if !was((*world.Member).HoldsCopy) {
		return
	}
	inReach, life := was((*world.Member).Reachable), w.Life(victim.Name)
	others := func(cluster *world.Cluster) []*world.Member {
		return cluster.Where(func(o *world.Member) bool { return o.Shard == victim.Shard && o.Name != victim.Name && o.HoldsCopy() })
	}
	// Another copy excuses the deletion if it was there at either instant, and in reach unless the victim was not.
	alone := m.throughout(func(cluster *world.Cluster) bool {
		return !slices.ContainsFunc(others(cluster), func(o *world.Member) bool { return o.Reachable() || !inReach })
	})
	// The slots of one that was abandoned may have gone to a member with an earlier epoch.
	abandoned := !inReach && w.standing(life).passedOver && len(life.Owned.Without(w.forfeited)) == 0
	owns := len(life.Owned) > 0 && !abandoned && was(func(v *world.Member) bool { return len(v.Server.Slots) > 0 })
	c.binds(LastCopyKept, !alone || owns || !w.standing(life).passedOver)
	c.binds(HandOverFirst, !owns || inReach && !victim.Server.Partitioned)
	switch {
	case victim.Server.Keys == 0:
	case alone && (owns || victim.Server.Replica && w.shardOwnsSlots(victim.Shard) && !w.standing(life).passedOver):
		c.fail(LastCopyKept, "%s was deleted with the last copy of shard %d, %d keys", victim.Name, victim.Shard, victim.Server.Keys)
	case owns && inReach && !victim.Server.Partitioned:
		c.fail(HandOverFirst, "%s was deleted while it served slots %s", victim.Name, life.Owned)
	}
	if w.shardOwnsSlots(victim.Shard) {
		w.checkRemainder(m, victim, others)
	}
}

func (w *watch) shardOwnsSlots(shard int) bool {
	return slices.ContainsFunc(w.Lives, func(life *lineage.Life) bool { return life.Shard == shard && len(life.Owned) > 0 })
}

// checkRemainder: what stays of a shard is as many synced copies as were asked for, in as many zones as it had.
func (w *watch) checkRemainder(m moment, victim *world.Member, others func(*world.Cluster) []*world.Member) {
	staying := func(cluster *world.Cluster) []*world.Member {
		return slices.DeleteFunc(others(cluster), (*world.Member).Retired)
	}
	c, d, size := w.checker, w.disturbance(victim.Shard), 1+slices.Min(w.replicaCounts)
	if c.binds(CopiesKept, d.orderly()) && m.throughout(func(cluster *world.Cluster) bool { return len(staying(cluster)) < size }) {
		c.fail(CopiesKept, "deleting %s leaves shard %d with %d synced copies, where %d are asked for", victim.Name, victim.Shard, len(staying(m.late)), size)
	}
	// A shard cannot be in more zones than it has members, or than have a Node for them.
	zones := min(w.zonesAtRest[victim.Shard], size, w.fewestZones)
	if c.binds(ZonesKept, d.orderly() && d&Cramped == 0) && m.throughout(func(cluster *world.Cluster) bool { return len(world.ZonesOf(staying(cluster))) < zones }) {
		c.fail(ZonesKept, "deleting %s leaves shard %d in %v, though it was in %d zones and still could be", victim.Name, victim.Shard, world.ZonesOf(staying(m.late)), zones)
	}
}

// checkPlacement: under required spread, a shard with replicas never has all its members in one zone.
// After a fault the others may have died since this one was aimed.
func (w *watch) checkPlacement(cluster *world.Cluster, placed *world.Member) {
	if cluster.Deleted() || slices.Min(w.replicaCounts) == 0 {
		return
	}
	shard := cluster.Where(func(m *world.Member) bool { return m.Shard == placed.Shard && !m.Retired() })
	bound := !slices.ContainsFunc(shard, func(m *world.Member) bool {
		placement := m.Node.Spec.Placement
		return placement == nil || placement.ZoneSpread != v1alpha1.ZoneSpreadRequired || len(placement.Zones) == 1
	})
	if bound && len(shard) > slices.Max(w.replicaCounts) && w.checker.binds(ZonesKept, w.disturbance(placed.Shard).orderly()) && len(world.ZonesOf(shard)) == 1 {
		w.checker.fail(ZonesKept, "%s puts all of shard %d in %s, though its spread is required", placed.Name, placed.Shard, placed.Zone)
	}
}

// checkTransfer counts failovers against edits, and judges a move of slots between shards.
func (w *watch) checkTransfer(t lineage.Transfer) {
	if t.From == nil || w.Now.Deleted() {
		return
	}
	c, orderly := w.checker, w.disturbance(t.From.Shard).orderly() && w.disturbance(t.To.Shard).orderly()
	if t.Failover {
		w.noteLateWin(t)
		if !c.binds(OneFailover, orderly) {
			return
		}
		if w.failovers[t.To.Shard]++; w.failovers[t.To.Shard] > w.edits {
			w.checker.fail(OneFailover, "%s makes %d failovers of shard %d for %d edits", t.To.Name, w.failovers[t.To.Shard], t.To.Shard, w.edits)
		}
		return
	}
	c.binds(NothingEvicted, w.mustNotEvict(t.To.Shard))
	if !c.binds(NoNeedlessMoves, orderly) {
		return
	}
	// Slots may have to come back if the target changed midway.
	w.gave, w.took = append(w.gave, t.From.Shard), append(w.took, t.To.Shard)
	switch targets := len(w.shardCounts) - 1; {
	case targets == 0:
		w.checker.fail(NoNeedlessMoves, "slots %s moved to shard %d, though the number of shards has not changed", t.Slots, t.To.Shard)
	case targets == 1 && (slices.Contains(w.took, t.From.Shard) || slices.Contains(w.gave, t.To.Shard)):
		w.checker.fail(NoNeedlessMoves, "slots %s moved from shard %d to shard %d, and one of the two has both given and taken", t.Slots, t.From.Shard, t.To.Shard)
	}
}
