package admin

import (
	"slices"
	"strconv"
	"strings"
)

// SlotCount is the number of hash slots in a cluster.
const SlotCount = 16384

// SlotRange runs from First to Last, both included.
type SlotRange struct{ First, Last int }

// Slots is a set of slots: ranges in rising order that neither overlap nor touch.
// No method changes its receiver.
type Slots []SlotRange

// AllSlots returns every slot.
func AllSlots() Slots { return Slots{{0, SlotCount - 1}} }

// NewSlots returns the set that covers ranges, which may come in any order.
func NewSlots(ranges ...SlotRange) Slots {
	sorted := slices.Clone(ranges)
	slices.SortFunc(sorted, func(a, b SlotRange) int { return a.First - b.First })
	var set Slots
	for _, r := range sorted {
		if n := len(set); n > 0 && r.First <= set[n-1].Last+1 {
			set[n-1].Last = max(set[n-1].Last, r.Last)
		} else {
			set = append(set, r)
		}
	}
	return set
}

// Count returns the number of slots in the set.
func (s Slots) Count() int {
	count := 0
	for _, r := range s {
		count += r.Last - r.First + 1
	}
	return count
}

// Has reports whether slot is in the set.
func (s Slots) Has(slot int) bool {
	i, _ := slices.BinarySearchFunc(s, slot, func(r SlotRange, slot int) int { return r.Last - slot })
	return i < len(s) && s[i].First <= slot
}

// Equal reports whether both sets hold the same slots.
func (s Slots) Equal(other Slots) bool { return slices.Equal(s, other) }

// Union returns the slots that are in either set.
func (s Slots) Union(other Slots) Slots { return NewSlots(slices.Concat(s, other)...) }

// Intersect returns the slots that are in both sets.
func (s Slots) Intersect(other Slots) Slots { return s.Without(s.Without(other)) }

// Without returns the slots that are not in other.
func (s Slots) Without(other Slots) Slots {
	var rest Slots
	for _, r := range s {
		for len(other) > 0 && other[0].Last < r.First {
			other = other[1:]
		}
		for _, cut := range other {
			if cut.First > r.Last {
				break
			}
			if cut.First > r.First {
				rest = append(rest, SlotRange{r.First, cut.First - 1})
			}
			r.First = cut.Last + 1
		}
		if r.First <= r.Last {
			rest = append(rest, r)
		}
	}
	return rest
}

// Lowest returns the n lowest slots, or all if there are fewer.
func (s Slots) Lowest(n int) Slots {
	var taken Slots
	for _, r := range s {
		if n <= 0 {
			break
		}
		r.Last = min(r.Last, r.First+n-1)
		taken = append(taken, r)
		n -= r.Last - r.First + 1
	}
	return taken
}

// String prints the set as "0-99,200".
func (s Slots) String() string {
	parts := make([]string, len(s))
	for i, r := range s {
		parts[i] = strconv.Itoa(r.First)
		if r.Last != r.First {
			parts[i] += "-" + strconv.Itoa(r.Last)
		}
	}
	return strings.Join(parts, ",")
}
