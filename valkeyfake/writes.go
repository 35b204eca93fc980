package valkeyfake

import (
	"cmp"
	"slices"
)

// WriteRange runs from one sequence number to another, both included.
type WriteRange struct{ First, Last int64 }

// Writes is a set of one Writer's writes: ranges in rising order that neither overlap nor touch.
type Writes []WriteRange

// Count returns the number of writes in the set.
func (s Writes) Count() (count int64) {
	for _, r := range s {
		count += r.Last - r.First + 1
	}
	return count
}

// Has reports whether seq is in the set.
func (s Writes) Has(seq int64) bool {
	return slices.ContainsFunc(s, func(r WriteRange) bool { return r.First <= seq && seq <= r.Last })
}

// Union returns the writes that are in either set.
func (s Writes) Union(other Writes) Writes {
	all := slices.Concat(s, other)
	slices.SortFunc(all, func(a, b WriteRange) int { return cmp.Compare(a.First, b.First) })
	union := all[:0]
	for _, r := range all {
		if last := len(union) - 1; last >= 0 && r.First <= union[last].Last+1 {
			union[last].Last = max(union[last].Last, r.Last)
		} else {
			union = append(union, r)
		}
	}
	return union
}

// Without returns the writes that are not in other.
func (s Writes) Without(other Writes) Writes {
	var rest Writes
	for _, r := range s {
		for _, cut := range other {
			if cut.Last < r.First || cut.First > r.Last {
				continue
			}
			if cut.First > r.First {
				rest = append(rest, WriteRange{r.First, cut.First - 1})
			}
			r.First = cut.Last + 1
		}
		if r.First <= r.Last {
			rest = append(rest, r)
		}
	}
	return rest
}

func (s *Writes) add(seq int64) {
	switch last := len(*s) - 1; {
	case last >= 0 && (*s)[last].Last == seq-1:
		(*s)[last].Last = seq
	case last < 0 || (*s)[last].Last < seq:
		*s = append(*s, WriteRange{seq, seq})
	default:
		*s = s.Union(Writes{{seq, seq}})
	}
}

func (s Writes) withoutFirst(count int64) Writes {
	for len(s) > 0 && count > s[0].Last-s[0].First {
		count -= s[0].Last - s[0].First + 1
		s = s[1:]
	}
	if len(s) > 0 {
		s[0].First += count
	}
	return s
}
