package plan

import (
	"cmp"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// balance returns the moves that leave the staying primaries within one slot of each other, and
// all other owners with none. Each slot goes straight to its last owner, and none moves without
// need: the odd slots stay with those that have most, or that one is on its way to.
func balance(staying, owners []*model.Member) []Move {
	ranked := slices.Clone(staying)
	slices.SortStableFunc(ranked, func(a, b *model.Member) int {
		return cmp.Or(cmp.Compare(b.Slots.Count(), a.Slots.Count()), model.Prefer(awaitsOneSlot(a), awaitsOneSlot(b)))
	})
	quota := make(map[*model.Member]int, len(ranked))
	for i, m := range ranked {
		quota[m] = admin.SlotCount / len(ranked)
		if i < admin.SlotCount%len(ranked) {
			quota[m]++
		}
	}

	var moves []Move
	takers := model.Where(staying, func(m *model.Member) bool { return m.Slots.Count() < quota[m] })
	given := 0
	for _, giver := range owners {
		if giver.Slots.Count() <= quota[giver] {
			continue
		}
		excess := giver.Slots.Without(giver.Slots.Lowest(quota[giver]))
		for len(excess) > 0 && len(takers) > 0 {
			taker := takers[0]
			lacks := quota[taker] - taker.Slots.Count()
			slots := excess.Lowest(lacks - given)
			moves = append(moves, Move{From: giver, To: taker, Slots: slots})
			excess = excess.Without(slots)
			if given += slots.Count(); given == lacks {
				takers, given = takers[1:], 0
			}
		}
	}
	return moves
}

// awaitsOneSlot counts a job that has ended too, since the member may have listed its slots just before that.
func awaitsOneSlot(m *model.Member) bool {
	return slices.ContainsFunc(m.Migrations, func(job admin.Migration) bool {
		return job.Target == m.ID && job.Slots.Count() == 1 && len(job.Slots.Intersect(m.Slots)) == 0
	})
}
