package plan

import (
	"slices"
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// drawPrimaries deals all slots out in random runs, so some primaries get none and others scraps.
func drawPrimaries(t *rapid.T) []*model.Member {
	primaries := make([]*model.Member, rapid.IntRange(1, 14).Draw(t, "primaries"))
	for i := range primaries {
		primaries[i] = &model.Member{}
	}
	for rest := admin.AllSlots(); len(rest) > 0; {
		run := rest.Lowest(rapid.IntRange(300, 9000).Draw(t, "run"))
		owner := primaries[rapid.IntRange(0, len(primaries)-1).Draw(t, "owner")]
		owner.Slots, rest = owner.Slots.Union(run), rest.Without(run)
	}
	return primaries
}

func TestBalanceEvensOutWithNoNeedlessMoveWhicheverMovesSucceed(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		primaries := drawPrimaries(t)
		staying := primaries[:rapid.IntRange(1, len(primaries)).Draw(t, "staying")]
		gave, took := map[*model.Member]bool{}, map[*model.Member]bool{}
		for rounds := 0; ; rounds++ {
			moves := balance(staying, model.Where(primaries, (*model.Member).Owns))
			if len(moves) == 0 {
				break
			}
			g.Expect(rounds).To(BeNumerically("<", 60))
			move := moves[rapid.IntRange(0, len(moves)-1).Draw(t, "the move that succeeds")]
			g.Expect(move.Slots).NotTo(BeEmpty())
			g.Expect(move.Slots.Without(move.From.Slots)).To(BeEmpty())
			move.From.Slots, move.To.Slots = move.From.Slots.Without(move.Slots), move.To.Slots.Union(move.Slots)
			gave[move.From], took[move.To] = true, true
		}
		var counts []int
		total := 0
		for _, m := range staying {
			counts, total = append(counts, m.Slots.Count()), total+m.Slots.Count()
			g.Expect(gave[m] && took[m]).To(BeFalse(), "a shard both gave and took")
		}
		g.Expect(total).To(Equal(admin.SlotCount))
		g.Expect(slices.Max(counts) - slices.Min(counts)).To(BeNumerically("<=", 1))
	})
}

func TestFirstSharesCoverEverySlotOnceAndNeedNoMove(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		primaries := make([]*model.Member, rapid.IntRange(1, 1000).Draw(t, "shards"))
		next := 0
		for i := range primaries {
			primaries[i] = &model.Member{Slots: evenShare(i, len(primaries))}
			if primaries[i].Slots[0].First != next {
				t.Fatalf("share %d is %s, but should start at %d", i, primaries[i].Slots, next)
			}
			next += primaries[i].Slots.Count()
		}
		g.Expect(next).To(Equal(admin.SlotCount))
		g.Expect(balance(primaries, primaries)).To(BeEmpty())
	})
}

func TestParseSlotsReadsWhatStatusHolds(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		for _, m := range drawPrimaries(t) {
			NewWithT(t).Expect(parseSlots(m.Slots.String())).To(Equal(m.Slots))
		}
	})
}

func TestAnOddSlotOnItsWayIsNotGivenTwice(t *testing.T) {
	lastSlot := admin.Slots{{First: 16383, Last: 16383}}
	for name, c := range map[string]struct {
		job  admin.Migration
		want admin.NodeID
	}{
		"on its way":      {admin.Migration{Target: "b", Slots: lastSlot}, "b"},
		"sent away":       {admin.Migration{Target: "x", Slots: lastSlot}, "a"},
		"there long ago":  {admin.Migration{Target: "b", Slots: admin.Slots{{First: 6000, Last: 6000}}}, "a"},
		"part of a batch": {admin.Migration{Target: "b", Slots: admin.Slots{{First: 0, Last: 9}}}, "a"},
	} {
		staying := []*model.Member{
			{ID: "a", Slots: admin.Slots{{First: 0, Last: 5460}}},
			{ID: "b", Slots: admin.Slots{{First: 5461, Last: 10921}}, Migrations: []admin.Migration{c.job}},
			{ID: "c", Slots: admin.Slots{{First: 10922, Last: 16382}}},
		}
		moves := balance(staying, append(staying, &model.Member{ID: "x", Slots: lastSlot}))
		NewWithT(t).Expect(moves).To(HaveExactElements(HaveField("To.ID", c.want)), name)
	}
}
