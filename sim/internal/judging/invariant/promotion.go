package invariant

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/lineage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Evidence against a primary outlasts its cause: failure flags for a moment, and a failed probe
// or a stale Lease for longer, which an operator that cannot reach it has no way to refute.
const (
	flagsLinger    = 2 * time.Second
	evidenceLinger = 30 * time.Second
)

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

// passOverIfAway excuses what a member alone holds, if a fault had it out of reach, cut off or
// on its way out during the pass that gave its slots to another. The call itself excuses nothing.
func (w *watch) passOverIfAway(m moment, other *world.Member) {
	s := w.standingOf(other)
	if s.cutOffSince(m.earlyAt) || s.unseen || s.ousted || s.unseenUntil > 0 && s.unseenUntil >= m.earlyAt-flagsLinger {
		s.passOver(other.Server)
	}
}

// cutOffSince reports whether it has hung or been partitioned since then, or just before, so that its flags may still say so.
func (s *standing) cutOffSince(then time.Duration) bool {
	return s.ailing || s.ailedUntil > 0 && s.ailedUntil >= then-flagsLinger
}

func (s *standing) passOver(server *world.Server) {
	s.deposed = s.passedOver && s.deposed || len(server.Slots) > 0
	s.passedOver, s.followed = true, server.Primary
}

// reinstated reports whether the operator has let go of the member that took a deposed primary's slots, and so has chosen that primary again.
func (w *watch) reinstated(deposed *lineage.Life) bool {
	return slices.ContainsFunc(w.Lives, func(owner *lineage.Life) bool {
		return w.standing(owner).dismissed && len(owner.Owned.Intersect(deposed.Server.Slots)) > 0
	})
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
		hasTheirKeys := other.Name == claimant.Name || other.Shard == claimant.Shard && w.standingOf(claimant).copied
		if hasTheirKeys || other.Server == nil || s.passedOver && len(other.Server.Slots) > 0 {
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

// noteElection excuses what Valkey's own choice of a replica costs its shard.
func (w *watch) noteElection(winner *lineage.Life) {
	empty := winner.Server != nil && winner.Server.Replica && !winner.Server.Synced && winner.Server.Keys == 0
	for _, life := range w.Lives {
		if life.Shard != winner.Shard || life == winner || !life.Running {
			continue
		}
		// Settings that let a replica stand before it has synced are the operator's doing.
		if empty && life.Server.Keys > 0 && w.Now.Member(life.Name).Reachable() && life.Server.Synced {
			w.checker.fail(NoEmptyPromotion, "%s never synced, yet was elected over %s", winner.Name, life.Name)
		}
		w.standing(life).passOver(life.Server)
	}
	w.excuseMigrations(winner.Shard)
	// Members that come back bring their suspicions with them, which may add up to a majority against a sound primary.
	justBack := func(s standing) bool { return s.ailedUntil > 0 && w.checker.now < s.ailedUntil+flagsLinger }
	if winner.Server == nil {
		return
	}
	if primary := w.WithID(winner.Server.Primary); primary != nil && !w.standing(primary).dismissed && slices.ContainsFunc(w.members, justBack) {
		w.touch(winner.Shard, w.told&Damaged)
	}
}

// noteLateWin excuses the replicas of a primary that woke between its being passed over and the election that this set off.
func (w *watch) noteLateWin(t lineage.Transfer) {
	if s := w.standing(t.From); !s.passedOver || s.ailing || s.unseen || !t.From.Running || s.ailedUntil == 0 {
		return
	}
	for _, life := range w.Lives {
		if life.Running && life.Server.Primary == t.From.Server.ID {
			w.standing(life).passOver(life.Server)
		}
	}
}

// excuseMigrations: a failover that could not wait may race a migration's hand-over, and then one side's writes go.
func (w *watch) excuseMigrations(shard int) {
	partners := w.partnersOf(shard)
	for _, life := range w.Lives {
		if life.Running && len(partners) > 0 && (life.Shard == shard || slices.Contains(partners, life.Shard)) {
			w.standing(life).passOver(life.Server)
		}
	}
}

// checkLoss: acknowledged writes go only with the last process that held them, if a cut-off
// primary acknowledged them, or from a member that was rightly passed over.
func (w *watch) checkLoss(life *lineage.Life, notice world.Notice) {
	c := w.checker
	// A death is told before the truth that shows it.
	if notice.Kind == world.Perished {
		w.touch(life.Shard, w.landing)
	}
	w.lost, w.bereft[life.Shard] = w.lost+notice.Writes, true
	if w.lostByReceiver(life, notice.Slots) || w.standing(life).condemned {
		return
	}
	if w.disturbance(life.Shard).lossless() {
		c.fail(NothingLost, "%d acknowledged writes went with %s, and no fault excuses it", notice.Writes, life.Name)
	}
	s := w.standing(life)
	doomed := s.passedOver || len(notice.Slots) > 0 && len(notice.Slots.Without(s.doomed)) == 0
	if notice.Kind == world.Discarded && notice.Writes > notice.CutOff && !doomed {
		c.fail(WritesSurvive, "%s survived with the last copy of %d acknowledged writes, and was made to drop them", life.Name, notice.Writes-notice.CutOff)
	}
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
