package plan

import (
	"fmt"
	"slices"
	"strings"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// disruption is a kind of change that has to ask before it starts. Repairs never ask.
type disruption int

const (
	// plannedChange is anything that follows from an edit.
	plannedChange disruption = iota
	// evacuation is a successor for a member that cannot stay where it is.
	evacuation
	// replacement is a successor for a member that could stay.
	replacement
	// migration is a batch of slots on the move.
	migration
	// transfer is a backup, a restore or a refill.
	transfer
)

// budget says which disruptions may start now.
type budget struct {
	hold model.Hold
	// unserved is true while some slots have no primary that is up.
	unserved bool
	// reshaping is true while shards are being added, or slots move or are about to.
	reshaping bool
	// replacing are the shards that have a successor, and advancing those whose successor is not stuck.
	// Each starts with the shards that a rule has given a turn in this decision.
	replacing, advancing []*roster
	// turns counts those.
	turns int
	// parallel is how many shards may have a successor at once.
	parallel int
	// untried is true during a roll that no shard has come through yet.
	untried bool
	// awaited is true while a transfer waits for its turn, which comes only when no shard has a successor.
	awaited bool
	// transfer is the one that has the turn.
	transfer *v1alpha1.Transfer
}

// veto is why a disruption may not start.
type veto struct {
	cause vetoCause
	hold  model.Hold
	// shards are those in motion, of which there may be width.
	shards []*roster
	width  int
	kind   v1alpha1.TransferKind
}

type vetoCause int

const (
	noVeto vetoCause = iota
	changesHeld
	slotsUnserved
	slotsMoving
	anotherInMotion
	transferring
)

func (v veto) String() string {
	switch v.cause {
	case changesHeld:
		return v.hold.String()
	case slotsUnserved:
		return "some slots are not served"
	case slotsMoving:
		return "scaling comes first"
	case anotherInMotion:
		if v.width > 1 {
			return fmt.Sprintf("%d shards are replacing a member, which is all that maxParallelShards allows", v.width)
		}
		return fmt.Sprintf("shard %d is replacing a member", v.shards[0].Index)
	case transferring:
		return "a " + strings.ToLower(string(v.kind)) + " is under way"
	default:
		return "nothing is in the way"
	}
}

func (b *budget) allows(d disruption) bool { return b.veto(d).cause == noVeto }

func (b *budget) veto(d disruption) veto {
	// Neither a Node nor a backup waits for a pause, or for a successor that cannot start.
	optional, inMotion := d != evacuation && d != transfer, b.advancing
	if optional {
		inMotion = b.replacing
	}
	switch {
	case optional && b.hold.InForce():
		return veto{cause: changesHeld, hold: b.hold}
	case d == plannedChange:
	case d != evacuation && b.transfer != nil:
		return veto{cause: transferring, kind: b.transfer.Kind}
	case d == migration:
	case d != evacuation && b.unserved:
		return veto{cause: slotsUnserved}
	case d == replacement && b.reshaping:
		return veto{cause: slotsMoving}
	case len(inMotion) >= b.width(d):
		return veto{cause: anotherInMotion, shards: inMotion, width: b.width(d)}
	}
	return veto{}
}

// width is how many shards in motion keep the disruption from starting.
func (b *budget) width(d disruption) int {
	if d == transfer || d == replacement && (b.untried || b.awaited) {
		return 1
	}
	return max(b.parallel, 1)
}

// keepsOut reports whether the veto holds the shard up. It does not if the shard is one of those that may move.
func (v veto) keepsOut(r *roster) bool {
	return v.cause != noVeto && !slices.Contains(v.shards[:v.width], r)
}

func (p *planner) drawUpBudget() {
	b := &p.budget
	b.unserved, b.reshaping = !p.Served(), p.reshapeComesFirst()
	b.parallel, b.untried = p.Cluster.Spec.ParallelShards(p.ShardCount), !slices.ContainsFunc(p.rosters, p.cameThrough)
	for _, r := range p.rosters {
		has, advances := p.successorIn(r)
		if has {
			b.replacing = append(b.replacing, r)
		}
		if advances && model.First(r.present, (*model.Member).Troubled) == nil {
			b.advancing = append(b.advancing, r)
		}
	}
}

// successorIn reports whether the shard has a successor, and whether a hold lets that take its place.
func (f *facts) successorIn(r *roster) (has, advances bool) {
	switch held := f.budget.hold.InForce(); r.state {
	case replacing:
		return true, !held || f.nextToGo(r.present) != nil
	case closing:
		// It keeps a successor until all its members go.
		has = len(r.present) > f.Size()
		return has, has && !held
	default:
		return false, false
	}
}

// cameThrough reports whether the shard shows that the wanted template works: it serves slots, and has
// all its copies, on nothing else.
func (f *facts) cameThrough(r *roster) bool {
	return r.Primary.Owns() && r.Primary.Present() && r.Copies() >= f.Size() && !f.rollPending(r)
}

// mostMigrationAttempts is how often a migration may fail before a roll stops waiting for it.
const mostMigrationAttempts = 4

// reshapeComesFirst is false of a reshape that is stuck, since a roll may be what frees it.
func (f *facts) reshapeComesFirst() bool {
	r := &f.reshape
	return r.missing > 0 || len(r.jobs) > 0 ||
		r.free && len(r.moves) > 0 && !r.stuck && f.record(moveSlotsRule).Attempts < mostMigrationAttempts
}

// takeTurn counts the shard as in motion, which leaves later rules a place less for another's successor.
func (p *planner) takeTurn(r *roster) {
	b := &p.budget
	if slices.Contains(b.replacing[:b.turns], r) {
		return
	}
	admit := func(shards []*roster) []*roster {
		return slices.Insert(slices.DeleteFunc(shards, func(other *roster) bool { return other == r }), b.turns, r)
	}
	b.replacing, b.advancing = admit(b.replacing), admit(b.advancing)
	b.turns++
}

// awaitTurn narrows a roll for a transfer that it keeps waiting, which would otherwise wait for all of it.
func (p *planner) awaitTurn() {
	p.budget.awaited = p.budget.awaited || p.budget.veto(transfer).cause == anotherInMotion
}
