package admin_test

import (
	"testing"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

const universe = 48

func drawSlots(t *rapid.T, name string) (admin.Slots, [universe]bool) {
	var members [universe]bool
	var ranges []admin.SlotRange
	for _, first := range rapid.SliceOfN(rapid.IntRange(0, universe-1), 0, 6).Draw(t, name) {
		last := min(universe-1, first+rapid.IntRange(0, 9).Draw(t, "length"))
		ranges = append(ranges, admin.SlotRange{First: first, Last: last})
		for slot := first; slot <= last; slot++ {
			members[slot] = true
		}
	}
	return admin.NewSlots(ranges...), members
}

func TestSlotsBehaveAsSets(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		a, inA := drawSlots(t, "a")
		b, inB := drawSlots(t, "b")
		n := rapid.IntRange(0, universe).Draw(t, "n")
		below := 0
		for slot := range universe {
			g.Expect(a.Has(slot)).To(Equal(inA[slot]))
			g.Expect(a.Union(b).Has(slot)).To(Equal(inA[slot] || inB[slot]))
			g.Expect(a.Intersect(b).Has(slot)).To(Equal(inA[slot] && inB[slot]))
			g.Expect(a.Without(b).Has(slot)).To(Equal(inA[slot] && !inB[slot]))
			g.Expect(a.Lowest(n).Has(slot)).To(Equal(inA[slot] && below < n))
			if inA[slot] {
				below++
			}
		}
		g.Expect(a.Count()).To(Equal(below))
		g.Expect(a.Without(b).Union(a.Intersect(b)).Equal(a)).To(BeTrue())
	})
}

func TestSlotsPrint(t *testing.T) {
	slots := admin.NewSlots(admin.SlotRange{First: 200, Last: 200}, admin.SlotRange{First: 50, Last: 99}, admin.SlotRange{Last: 49})
	NewWithT(t).Expect(slots.String()).To(Equal("0-99,200"))
}
