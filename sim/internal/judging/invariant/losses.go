package invariant

import (
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/lineage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// A member is passed over when another rightly takes its slots, or its primary's. Only then may it drop writes that it alone holds.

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

// passOverUntold excuses a primary that goes on serving because a fault has silenced its successor before that could tell it.
// One of the two must lose its writes if the successor is known to have led. If it is not, the primary must keep its shard.
func (w *watch) passOverUntold(cluster *world.Cluster, successor *world.Member) {
	if successor.Retired() || w.standingOf(successor).dismissed || successor.Node.Labels[v1alpha1.LabelRole] != v1alpha1.RolePrimary {
		return
	}
	for _, untold := range cluster.Where(func(o *world.Member) bool {
		return o.Shard == successor.Shard && o.Server != nil && o.Server.Epoch < successor.Server.Epoch && len(o.Server.Slots.Intersect(successor.Server.Slots)) > 0
	}) {
		w.standingOf(untold).passOver(untold.Server)
		w.passOverReplicasOf(untold.Server.ID)
	}
}

func (w *watch) passOverReplicasOf(primary admin.NodeID) {
	for _, life := range w.Lives {
		if life.Running && life.Server.Primary == primary {
			w.standing(life).passOver(life.Server)
		}
	}
}

// reinstated reports whether the operator has let go of the member that took a deposed primary's slots, and so has chosen that primary again.
func (w *watch) reinstated(deposed *lineage.Life) bool {
	return slices.ContainsFunc(w.Lives, func(owner *lineage.Life) bool {
		return w.standing(owner).dismissed && len(owner.Owned.Intersect(deposed.Server.Slots)) > 0
	})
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
	w.passOverReplicasOf(t.From.Server.ID)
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
	// A server may run on under a silent kubelet once its member is gone. Its removal was judged at the time.
	zombie := s.dismissed && s.node == nil && s.pod == nil
	doomed := s.passedOver || zombie || len(notice.Slots) > 0 && len(notice.Slots.Without(s.doomed)) == 0
	if notice.Kind == world.Discarded && notice.Writes > notice.CutOff && !doomed {
		c.fail(WritesSurvive, "%s survived with the last copy of %d acknowledged writes, and was made to drop them", life.Name, notice.Writes-notice.CutOff)
	}
}

// followSync ends or passes on what is excused of a member once it has synced from another primary.
func (w *watch) followSync(m *world.Member, s *standing) {
	server := m.Server
	synced := server.LinkUp && server.Synced
	anew := s.passedOver && server.Primary != s.followed || server.FullSyncs > s.fullSyncs
	var primary *lineage.Life
	if synced && (anew || len(s.doomed) > 0) {
		primary = w.WithID(server.Primary)
	}
	// What it holds now is doomed only if that primary was passed over.
	if synced && anew {
		s.passedOver = primary != nil && len(primary.Owned) == 0 && w.standing(primary).passedOver && (s.passedOver || w.standing(primary).deposed && !w.reinstated(primary))
	}
	if len(s.doomed) > 0 {
		s.doomed = s.doomed.Without(w.Admit(m.Name, m.Shard).Owned)
		if primary != nil && primary.Running {
			s.doomed = s.doomed.Without(primary.Owned)
		}
	}
	s.copied = server.Keys > 0 && (server.Synced || s.copied && server.FullSyncs == s.fullSyncs)
	s.fullSyncs = server.FullSyncs
}
