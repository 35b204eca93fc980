package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// mostUnstarted keeps a cluster that is too large for its quota or its Nodes from filling the
// API server and the operator's memory with members that will never run.
const mostUnstarted = 256

// reshape is where the shard count and the slot balance stand.
type reshape struct {
	// missing counts the shards to add.
	missing int
	// moves are all that are needed, and ready those that could start now.
	moves, ready []Move
	// unready says why the first of the others cannot; stuck, that it will not by itself.
	unready *pause
	stuck   bool
	// cramped is a giver that has no room to fork.
	cramped *model.Member
	// overfull are the primaries that the moves would not fit into.
	overfull []shortage
	jobs     []job
	epochs   epochs
	// free is false while something that needs people keeps all slots where they are.
	free bool
	// moving is true while slots are on the move, or about to be.
	moving bool
}

func (p *planner) assessReshape() {
	r := &p.reshape
	r.jobs = p.runningJobs()
	r.missing = p.ShardCount
	primaries := make([]*model.Member, 0, p.ShardCount)
	for _, shard := range p.rosters {
		if shard.fate != staying {
			continue
		}
		r.missing--
		// A shard whose members are still starting gets its share later.
		if shard.Primary != nil {
			primaries = append(primaries, shard.Primary)
		} else {
			primaries = append(primaries, &model.Member{Shard: shard.Shard})
		}
	}
	if r.missing == 0 && p.Served() {
		r.moves = balance(primaries, p.Owners)
		r.overfull = shortages(r.moves)
	}
	if len(r.moves) > 0 {
		r.epochs = newEpochs(p.Members)
	}
	if p.Blocker != nil && len(r.moves) > 0 {
		r.overfull, r.unready, r.stuck = nil, byPeople.because("slots have to move, but %s", p.moduleInTheWay()), true
		r.moving = len(r.jobs) > 0
		return
	}
	for _, move := range r.moves {
		if move.From.Overflows(0) {
			r.cramped, r.stuck = move.From, true
		} else if why := cmp.Or(p.unready(move), p.nameAwaited(move.To)); why == nil {
			r.ready = append(r.ready, move)
		} else if r.unready == nil {
			r.unready = why
			r.stuck = r.stuck || move.To.Shard.Copies() < p.Size() && (p.starts(move.To.Shard.Index).Attempts > 0 ||
				model.First(move.To.Shard.Members, (*model.Member).Troubled) != nil)
		}
	}
	r.free = p.budget.allows(migration) && len(r.overfull) == 0 && len(p.openSlots()) == 0
	r.moving = len(r.jobs) > 0 || r.free && len(r.ready) > 0
}

func (f *facts) moduleInTheWay() string {
	names := f.Blocker.Report.MigrationBlockers
	subject := "the module " + names[0] + " does"
	if len(names) > 1 {
		subject = "the modules " + strings.Join(names, ", ") + " do"
	}
	return subject + " not support atomic slot migration, so Valkey moves no slot; " +
		"back the cluster up and restore it into a new one of the size you want, or use a config without such modules"
}

// unready says why the move cannot start now.
func (f *facts) unready(move Move) *pause {
	from, to := move.From, move.To
	syncing := func(m *model.Member) bool { return holdsPlace(m) && !m.Troubled() && !m.Synced() }
	// Primaries that were cut off with it may have elected it, and it would claim the slots on its return.
	cutOff := func(m *model.Member) bool { return silentCopy(m) && from.Suspects(m) }
	listed := from.View.Find(to.ID)
	switch {
	case !to.IsUp() || to.Shard.Copies() < f.Size():
		return byNews.because("shard %d takes slots once its replicas are synced", to.Shard.Index)
	case model.First(from.Shard.Members, syncing) != nil:
		return byNews.because("shard %d gives slots once its replicas are synced", from.Shard.Index)
	case model.First(from.Shard.Members, cutOff) != nil:
		return byNews.because("shard %d gives slots once its silent replica is back or given up", from.Shard.Index)
	case !from.Present() || !to.Present() || f.handingOver(from.Shard) || f.handingOver(to.Shard):
		return byNews.because("shard %d or %d is being handed over", from.Shard.Index, to.Shard.Index)
	case listed == nil || listed.Replica || !to.Knows(from) || from.Suspects(to) || to.Suspects(from) || from.Repute == model.Failed || to.Repute == model.Failed:
		return byNews.because("%s and %s are not in touch yet", from.Name, to.Name)
	case from.Unweighed || to.Unweighed:
		return byNews.because("%s or %s did not list its functions and keys", from.Name, to.Name)
	case !to.Ready || !to.KnowsSlotMap() || !prepared(to) || !to.Report.Cluster.OK:
		return byNews.because("%s is not ready yet", to.Name)
	case !f.reshape.epochs.settled(from):
		return byNews.because("the primaries have yet to agree on the epoch of %s", from.Name)
	}
	return f.portAwaited(to.Shard.Members...)
}

// openSlots describes slots that someone is moving key by key.
func (f *facts) openSlots() []string {
	var open []string
	for _, m := range f.Members {
		for _, slot := range m.Line.OpenSlots {
			if m.IsUp() && m.Line.Myself {
				open = append(open, "slot "+strconv.Itoa(slot)+" on "+m.Name)
			}
		}
	}
	return open
}

// addShards founds the shards that the cluster lacks, at the lowest free indexes.
func (p *planner) addShards() {
	if spec := &p.Cluster.Spec; !p.budget.allows(plannedChange) && p.TargetSpec == nil && int(spec.Shards) != p.ShardCount {
		p.blocked("shards stays at %d, not %d: %s", p.ShardCount, spec.Shards, p.budget.veto(plannedChange))
	} else if p.Blocker != nil && p.TargetSpec == nil && int(spec.Shards) != p.ShardCount {
		p.blocked("shards stays at %d, not %d: %s", p.ShardCount, spec.Shards, p.moduleInTheWay())
	}
	missing := p.reshape.missing
	if missing <= 0 || p.pausedBy(p.missingParts()) {
		return
	}
	room := mostUnstarted - model.Count(p.Members, hopeful)
	taken := map[int]bool{}
	for _, r := range p.rosters {
		taken[r.Index] = r.fate == staying || r.state == lost
		if r.state == lost && r.fate != staying {
			missing--
		}
	}
	var added []NewMember
	var indexes []string
	for index := 0; missing > 0 && len(added)+p.Size() <= room; index++ {
		if taken[index] {
			continue
		}
		missing--
		// A new shard would only be rolled at once if it were built from what worked before.
		blueprint, join := p.forGrowth(), v1alpha1.JoinShard
		if p.Seeded && !p.Mapped() {
			join = v1alpha1.JoinPrimary
		}
		if join == v1alpha1.JoinPrimary || p.starts(index).Attempts > 0 {
			blueprint = p.forHealing(index)
		}
		if !p.pausedBy(p.startBackOff(index, blueprint)) {
			added, indexes = append(added, p.newMembers(index, blueprint, nil, p.Size(), join)...), append(indexes, strconv.Itoa(index))
		}
	}
	if len(added) > 0 {
		p.act(Step{
			Action: AddMembers{added},
			Reason: fmt.Sprintf("the cluster is to have %s: add %s", count(p.ShardCount, "shard"), shardList(indexes)),
		})
	}
}

// removeShards retires the members of leaving shards, once nobody thinks that they have a slot.
func (p *planner) removeShards() {
	var retired []*model.Member
	var indexes []string
	for _, r := range p.rosters {
		if r.fate != leaving || r.slotCount() > 0 {
			continue
		}
		doubtful := func(m *model.Member) bool {
			claimed := func(viewer *model.Member) bool { return credits(viewer, m) && viewer.Repute != model.Failed }
			// One that does not answer may have just taken slots.
			return m.Health == model.Unreachable || model.First(p.Members, claimed) != nil
		}
		switch {
		case !p.budget.allows(plannedChange) && p.Seeded:
			p.blocked("shard %d is to be removed, but %s", r.Index, p.budget.veto(plannedChange))
		case p.slotsMove(r.Shard) || model.First(r.Members, doubtful) != nil || len(p.openSlots()) > 0:
			p.pause(p.untilEcho(byPolling.because("shard %d is removed once all agree that it has no slots", r.Index)))
		default:
			retired, indexes = slices.Concat(retired, r.present), append(indexes, strconv.Itoa(r.Index))
		}
	}
	if len(retired) > 0 {
		p.act(Step{Action: Retire{}, Members: retired, Reason: "no slot is left on " + shardList(indexes) + ", which can go"})
	}
}

func shardList(indexes []string) string {
	if len(indexes) == 1 {
		return "shard " + indexes[0]
	}
	return "shards " + some(indexes, ", ")
}
