package valkeyfake

import (
	"slices"
	"testing"

	"pgregory.net/rapid"
)

func TestWritesBehaveAsASet(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		numbers := rapid.SliceOf(rapid.Int64Range(1, 30))
		as, bs := numbers.Draw(t, "a"), numbers.Draw(t, "b")
		var a, b Writes
		for _, seq := range as {
			a.add(seq)
		}
		for _, seq := range bs {
			b.add(seq)
		}
		union, rest := a.Union(b), a.Without(b)
		for seq := range int64(32) {
			inA, inB := slices.Contains(as, seq), slices.Contains(bs, seq)
			if union.Has(seq) != (inA || inB) || rest.Has(seq) != (inA && !inB) {
				t.Fatalf("%d: union %v, rest %v", seq, union, rest)
			}
		}
		if union.Count() != rest.Count()+b.Count() {
			t.Fatalf("union %v is not %v and %v", union, rest, b)
		}
	})
}
