package invariant

import (
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/lineage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// link is a migration that has been ordered. The truth says who migrates, but not with whom.
type link struct{ source, target *lineage.Life }

func (l link) running() bool {
	return l.source.Running && l.source.Server.Migrating || l.target.Running && l.target.Server.Migrating
}

func (w *watch) noteMigration(call world.Call) {
	source := recipient(call, call.Before.Cluster(w.Key))
	for _, move := range call.Moves {
		if l := (link{w.Life(source.Name), w.WithID(move.To)}); l.source != nil && l.target != nil && !slices.Contains(w.links, l) {
			w.links = append(w.links, l)
		}
	}
}

// dropEndedLinks comes last in a step, so that a death still reaches the other end of the migration that it ended.
func (w *watch) dropEndedLinks() {
	w.links = slices.DeleteFunc(w.links, func(l link) bool { return !l.running() })
}

// partnersOf returns the shards at the other end of a shard's migrations.
func (w *watch) partnersOf(shard int) (partners []int) {
	for _, l := range w.links {
		switch shard {
		case l.source.Shard:
			partners = append(partners, l.target.Shard)
		case l.target.Shard:
			partners = append(partners, l.source.Shard)
		}
	}
	return partners
}

// noteSent tells the replicas of a migration's source which slots have left it.
func (w *watch) noteSent(t lineage.Transfer) {
	if !slices.Contains(w.links, link{t.From, t.To}) {
		return
	}
	receiver := w.standing(t.To)
	if w.checker.now > receiver.receivedAt+newsOfSlots {
		receiver.received = nil
	}
	receiver.received, receiver.receivedAt = receiver.received.Union(t.Slots), w.checker.now
	for _, life := range w.Lives {
		if life.Running && life.Server.Primary == t.From.Server.ID {
			s := w.standing(life)
			s.sent = s.sent.Union(t.Slots)
			// What it alone holds of them is lost already, though it has yet to drop that.
			if s.passedOver && s.deposed {
				w.forfeited = w.forfeited.Union(t.Slots)
			}
		}
	}
}

// newsOfSlots is how long a primary may take to tell its replicas of new slots.
const newsOfSlots = 100 * time.Millisecond

// noteUntoldReceipt excuses the replicas of a receiver that a fault has ended just as slots arrived.
// They have the keys and not the slots, so Valkey drops those keys when one of them takes over.
func (w *watch) noteUntoldReceipt(receiver *lineage.Life) {
	ended := w.standing(receiver)
	if ended.dismissed || w.checker.now > ended.receivedAt+newsOfSlots {
		return
	}
	for _, life := range w.Lives {
		if life.Running && life.Server.Primary == receiver.Server.ID {
			s := w.standing(life)
			s.doomed = s.doomed.Union(ended.received)
		}
	}
}

// noteTakenBack excuses the receiver of a migration that ended while a fault had it cut off, once a replica
// of the source has taken over with those slots. It serves them for a moment on its return.
func (w *watch) noteTakenBack(t lineage.Transfer) {
	if t.From == nil || t.From.Shard == t.To.Shard || len(t.Slots.Without(w.standing(t.To).sent)) > 0 || !w.standing(t.From).ailing {
		return
	}
	for _, life := range w.Lives {
		if s := w.standing(life); life.Running && life.Shard == t.From.Shard {
			s.doomed = s.doomed.Union(t.Slots)
		}
	}
}

// lostByReceiver reports whether writes for these slots were lost by a fault in the shard that the slots
// have moved to. A replica that lags still has their keys, but only until it hears that they have gone.
func (w *watch) lostByReceiver(replica *lineage.Life, slots admin.Slots) bool {
	return len(slots) > 0 && len(slots.Without(w.standing(replica).sent)) == 0 && !slices.ContainsFunc(w.Lives, func(owner *lineage.Life) bool {
		return len(owner.Owned.Intersect(slots).Without(w.forfeited)) > 0 && (owner.Shard == replica.Shard || w.disturbance(owner.Shard).lossless())
	})
}
