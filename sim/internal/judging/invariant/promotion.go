package invariant

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Evidence against a primary outlasts its cause: failure flags for a moment, and a failed probe
// or a stale Lease for longer, which an operator that cannot reach it has no way to refute.
const (
	flagsLinger    = 2 * time.Second
	evidenceLinger = 30 * time.Second
)

// candidacy is for how long Valkey goes on seeking votes for a forced failover, which cannot be withdrawn.
const candidacy = 5 * time.Second

// ElectionsEnd returns when the forced failovers expire that have yet to be won. All may look settled before that.
func (c *Checker) ElectionsEnd() (end time.Duration) {
	for _, w := range c.clusters {
		for _, life := range w.Lives {
			if life.Running && life.Server.Replica {
				end = max(end, w.standing(life).candidateUntil)
			}
		}
	}
	return end
}

func (w *watch) checkFailover(m moment) {
	replica := recipient(m.Call, m.Before.Cluster(w.Key))
	if m.Mode == admin.Coordinated {
		w.checkOverlap(m, replica)
		w.checkTurn(m, replica)
		for _, sibling := range m.late.Where(func(o *world.Member) bool { return o.Shard == replica.Shard && o.Server != nil && o.Server.Replica }) {
			if s := w.standingOf(sibling); s.ailing && sibling.Name != replica.Name {
				s.passOver(sibling.Server)
			}
		}
		return
	}
	if m.Mode == admin.Force {
		w.standingOf(replica).candidateUntil = m.At + candidacy
	}
	c := w.checker
	c.judged(NoForcedFailover)
	c.judged(FreshestPromoted)
	w.checkHaste(m, replica)
	if m.throughout(func(cluster *world.Cluster) bool { return w.primaryWorks(m, cluster, replica.Name) }) {
		c.fail(NoForcedFailover, "%s was sent FAILOVER %s, but its primary runs and nothing is wrong with it", replica.Name, m.Mode)
	}
	if m.throughout(func(cluster *world.Cluster) bool { return !cluster.Member(replica.Name).HoldsCopy() }) {
		w.checkEmptyClaimant(m, replica, func(other *world.Member) bool { return other.Shard == replica.Shard })
	} else {
		c.judged(NoEmptyPromotion)
	}
	for _, other := range m.late.Where(func(o *world.Member) bool {
		return o.Shard == replica.Shard && o.Name != replica.Name && o.Server != nil
	}) {
		// A sibling is rightly passed over if it was out of reach, cut off, on its way out, or no further ahead when the pass looked.
		ahead := m.throughout(func(cluster *world.Cluster) bool {
			rival, chosen := cluster.Member(other.Name), cluster.Member(replica.Name)
			return rival.Reachable() && !rival.Server.Partitioned && !rival.Retired() && rival.Server.Synced && chosen.Reachable() &&
				rival.Server.Primary == chosen.Server.Primary && rival.Server.Offset > chosen.Server.Offset
		})
		// The offset of a primary that was voted out counts writes of its own.
		if s := w.standingOf(other); ahead && (!s.passedOver || !s.deposed) && !s.cutOffSince(m.earlyAt) && m.early.Member(other.Name).Server.Offset > m.late.Member(replica.Name).Server.Offset {
			c.fail(FreshestPromoted, "%s was sent FAILOVER %s, but %s has more of the primary's writes", replica.Name, m.Mode, other.Name)
		}
		w.passOverIfAway(m, other)
	}
	if !w.disturbance(replica.Shard).orderly() {
		w.excuseMigrations(replica.Shard)
	}
}

// primaryWorks reports whether a replica's primary serves, and has for long enough that no evidence can say otherwise.
func (w *watch) primaryWorks(m moment, cluster *world.Cluster, replicaName string) bool {
	replica := cluster.Member(replicaName)
	if replica == nil || replica.Server == nil {
		return false
	}
	primary := cluster.Running(replica.Server.Primary)
	if primary == nil || len(primary.Server.Slots) == 0 || primary.Server.Hung || primary.Server.Partitioned {
		return false
	}
	linger := flagsLinger
	if primary.Server.Hidden {
		if primary.Retired() || w.checker.silenced[primary.Host] != 0 {
			return false
		}
		linger = evidenceLinger
	}
	s := w.standingOf(primary)
	return !s.ailing && (s.ailedUntil == 0 || s.ailedUntil < m.earlyAt-linger)
}

// checkClaim judges a primary's taking of slots without their data.
func (w *watch) checkClaim(m moment) {
	claimant := recipient(m.Call, m.Before.Cluster(w.Key))
	var robbed []int
	for _, life := range w.Lives {
		if life.Name != claimant.Name && len(life.Owned.Intersect(m.Slots)) > 0 {
			robbed = append(robbed, life.Shard)
			if !w.disturbance(life.Shard).lossless() {
				w.forfeited = w.forfeited.Union(life.Owned.Intersect(m.Slots))
			}
		}
	}
	holds := func(other *world.Member) bool {
		if other.Server == nil {
			return false
		}
		if len(other.Server.Slots) > 0 {
			return len(other.Server.Slots.Intersect(m.Slots)) > 0
		}
		// A replica has the keys of its primary's slots or, if that has been replaced, of its shard's.
		if primary := w.WithID(other.Server.Primary); primary != nil && len(primary.Owned) > 0 {
			return len(primary.Owned.Intersect(m.Slots)) > 0
		}
		return slices.Contains(robbed, other.Shard)
	}
	w.checkEmptyClaimant(m, claimant, holds)
	// No pod is ready while slots have no owner, so its name cannot resolve before it has them.
	if slices.ContainsFunc(robbed, func(shard int) bool { return !w.disturbance(shard).orderly() }) {
		w.standingOf(claimant).standsIn = !podIs(claimant.Pod, corev1.PodReady, corev1.ConditionTrue)
		w.stoodIn[claimant.Shard] = true
	}
	// A claim of no slots raises the claimant's epoch, which beats any sibling that leads out of sight.
	outbid := func(other *world.Member) bool {
		return len(m.Slots) == 0 && other.Shard == claimant.Shard && other.Name != claimant.Name && other.Server != nil && other.Server.Primary != claimant.Server.ID
	}
	for _, other := range m.late.Where(func(o *world.Member) bool { return holds(o) || outbid(o) }) {
		w.passOverIfAway(m, other)
		if s := w.standingOf(other); s.passedOver {
			s.doomed = s.doomed.Union(m.Slots)
		}
	}
}

// checkEmptyClaimant: no empty member takes slots while another holds their keys. Copies do not count
// if they were retired or passed over before, or have been out of reach for abandonShardAfter.
func (w *watch) checkEmptyClaimant(m moment, claimant *world.Member, holds func(*world.Member) bool) {
	patience, givenUp := w.checker.Menu.Patience(), false
	for _, other := range m.late.Where(holds) {
		s := w.standingOf(other)
		hasTheirKeys := other.Name == claimant.Name || other.Shard == claimant.Shard && !other.Reachable() && w.standingOf(claimant).copied
		if hasTheirKeys || other.Server == nil || s.passedOver && len(other.Server.Slots) > 0 || mirrors(other, claimant) {
			continue
		}
		kept := m.throughout(func(cluster *world.Cluster) bool {
			holder := cluster.Member(other.Name)
			return holder.HoldsCopy() && holder.Server.Keys > 0 && !holder.Retired()
		})
		inReach := m.throughout(func(cluster *world.Cluster) bool { return cluster.Member(other.Name).Reachable() })
		if kept && (inReach || m.At-s.unseenSince < patience) {
			w.checker.fail(NoEmptyPromotion, "%s, which holds no copy, was given the slots whose %d keys %s still holds", claimant.Name, other.Server.Keys, other.Name)
		} else if kept {
			givenUp = true
		}
	}
	w.checker.binds(NoEmptyPromotion, !givenUp)
}

// mirrors reports whether a replica is fed by a member, and so holds no key that this one lacks.
func mirrors(replica, primary *world.Member) bool {
	return primary.Server != nil && replica.Server.Primary == primary.Server.ID && replica.Server.LinkUp
}

// checkOverlap: a planned failover waits for its shard's migration, or cancels it.
// After damage, or an eviction that the operator missed, a job may linger on a member whose other end is gone.
func (w *watch) checkOverlap(m moment, replica *world.Member) {
	migrating := func(cluster *world.Cluster) bool {
		primary := cluster.Running(replica.Server.Primary)
		return primary != nil && primary.Server.Migrating
	}
	if w.checker.binds(NoOverlap, w.disturbance(replica.Shard).lossless()) && m.throughout(migrating) {
		w.checker.fail(NoOverlap, "%s was told to take over while its primary was migrating slots", replica.Name)
	}
}

// checkForget: a slot owner is not forgotten while the operator can see that it, or a replica that could succeed it, is there.
func (w *watch) checkForget(m moment) {
	for _, id := range m.IDs {
		life := w.WithID(id)
		if w.checker.judged(PromoteBeforeForget); life == nil || len(life.Owned) == 0 {
			continue
		}
		needed := m.throughout(func(cluster *world.Cluster) bool {
			return len(cluster.Where(func(other *world.Member) bool {
				return other.Reachable() && other.HoldsCopy() && !other.Retired() && (other.Server.ID == id && len(other.Server.Slots) > 0 || other.Server.Primary == id)
			})) > 0
		})
		if needed {
			w.checker.fail(PromoteBeforeForget, "%s was forgotten while slots %s had no other owner", life.Name, life.Owned)
		}
	}
}
