package plan

import (
	"fmt"
	"slices"
	"strconv"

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
	unready string
	stuck   bool
	// cramped is a giver that has no room to fork.
	cramped *model.Member
	// overfull are the primaries that the moves would not fit into.
	overfull []shortage
	jobs     []job
	epochs   epochs
	// moving is true while slots are on the move, or about to be.
	moving bool
	// busy is true while a roll should wait. A reshape that is stuck holds up nothing, since
	// the roll may be what frees it.
	busy bool
}

func (p *planner) assessReshape() {
	r := &p.reshape
	r.jobs = p.runningJobs()
	r.missing = p.ShardCount
	staying := make([]*model.Member, 0, p.ShardCount)
	for _, shard := range p.rosters {
		if !shard.wanted {
			continue
		}
		r.missing--
		// A shard whose members are still starting gets its share later.
		if shard.Primary != nil {
			staying = append(staying, shard.Primary)
		} else {
			staying = append(staying, &model.Member{Shard: shard.Shard})
		}
	}
	if r.missing == 0 && p.Served() {
		r.moves = balance(staying, p.Owners)
		r.overfull = shortages(r.moves)
	}
	if len(r.moves) > 0 {
		r.epochs = newEpochs(p.Members)
	}
	for _, move := range r.moves {
		if move.From.Overflows(0) {
			r.cramped, r.stuck = move.From, true
		} else if why := p.unready(move); why == "" {
			r.ready = append(r.ready, move)
		} else if r.unready == "" {
			r.unready = why
			r.stuck = r.stuck || move.To.Shard.Copies() < p.Size() && (p.starts(move.To.Shard.Index).Attempts > 0 ||
				model.First(move.To.Shard.Members, func(m *model.Member) bool { return m.Trouble != "" }) != nil)
		}
	}
	free := p.Hold == "" && len(r.overfull) == 0 && len(p.openSlots()) == 0
	r.moving = len(r.jobs) > 0 || free && len(r.ready) > 0
	failing := model.FindTimer(p.Cluster, model.MigrationTimer)
	r.busy = r.missing > 0 || len(r.jobs) > 0 || free && len(r.moves) > 0 && !r.stuck && (failing == nil || failing.Attempts < 4)
}

// unready says why the move cannot start now, or nothing.
func (p *planner) unready(move Move) string {
	from, to := move.From, move.To
	syncing := func(m *model.Member) bool { return holdsPlace(m) && m.Trouble == "" && !m.Synced() }
	// Primaries that were cut off with it may have elected it, and it would claim the slots on its return.
	cutOff := func(m *model.Member) bool { return m.Silent() && mayHoldData(m) && from.Suspects(m) }
	listed := from.View.Find(to.ID)
	switch {
	case !to.IsUp() || to.Shard.Copies() < p.Size():
		return fmt.Sprintf("shard %d takes slots once its replicas are synced", to.Shard.Index)
	case model.First(from.Shard.Members, syncing) != nil:
		return fmt.Sprintf("shard %d gives slots once its replicas are synced", from.Shard.Index)
	case model.First(from.Shard.Members, cutOff) != nil:
		return fmt.Sprintf("shard %d gives slots once its silent replica is back or given up", from.Shard.Index)
	case !from.Present() || !to.Present() || p.handingOver(from.Shard) || p.handingOver(to.Shard):
		return fmt.Sprintf("shard %d or %d is being handed over", from.Shard.Index, to.Shard.Index)
	case listed == nil || listed.Replica || !to.Knows(from) || from.Suspects(to) || to.Suspects(from) || from.Failed || to.Failed:
		return fmt.Sprintf("%s and %s are not in touch yet", from.Name, to.Name)
	case from.Unweighed || to.Unweighed:
		return fmt.Sprintf("%s or %s did not list its functions and keys", from.Name, to.Name)
	case !to.Ready || !to.KnowsSlotMap() || !admitted(to) || !to.Report.Cluster.OK:
		return to.Name + " is not ready yet"
	case !p.reshape.epochs.settled(from):
		return "the primaries have yet to agree on the epoch of " + from.Name
	}
	return ""
}

// openSlots describes slots that someone is moving key by key.
func (p *planner) openSlots() []string {
	var open []string
	for _, m := range p.Members {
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
	if spec := &p.Cluster.Spec; p.Hold != "" && p.TargetSpec == nil && int(spec.Shards) != p.ShardCount {
		p.blocked("shards stays at %d, not %d: %s", p.ShardCount, spec.Shards, p.Hold)
	}
	missing := p.reshape.missing
	if missing <= 0 || !p.canBuild() {
		return
	}
	room := mostUnstarted - model.Count(p.Members, hopeful)
	taken := map[int]bool{}
	for _, r := range p.rosters {
		taken[r.Index] = r.wanted || r.awaited
		if r.awaited && !r.wanted {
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
		blueprint, join := p.Desired, v1alpha1.JoinShard
		if p.Seeded && !p.Mapped() {
			join = v1alpha1.JoinPrimary
		}
		if join == v1alpha1.JoinPrimary || p.starts(index).Attempts > 0 {
			blueprint = p.forHealing(index)
		}
		if p.mayAdd(index, blueprint) {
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
		if !r.leaving || r.slotCount() > 0 {
			continue
		}
		doubtful := func(m *model.Member) bool {
			claimed := func(viewer *model.Member) bool {
				line := viewer.View.Find(m.ID)
				return line != nil && len(line.Slots) > 0 && !viewer.Failed
			}
			// One that does not answer may have just taken slots.
			return m.Health == model.Unreachable || m.ID != "" && model.First(p.Members, claimed) != nil
		}
		switch {
		case p.Hold != "" && p.Seeded:
			p.blocked("shard %d is to be removed, but %s", r.Index, p.Hold)
		case p.migrating(r.Shard) || model.First(r.Members, doubtful) != nil || len(p.openSlots()) > 0:
			p.wait("shard %d is removed once all agree that it has no slots", r.Index)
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
