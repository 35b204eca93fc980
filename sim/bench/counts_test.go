package main

import (
	"fmt"
	"net/netip"
	"testing"

	. "github.com/onsi/gomega"
)

func TestAPassAtRestOnlyReadsValkey(t *testing.T) {
	// A small cluster's primaries are each asked for their view. A larger one is asked for one in all.
	for shards, views := range map[int]int{3: 3, 10: 1, 30: 1} {
		t.Run(fmt.Sprint(shards, " shards"), func(t *testing.T) {
			g := NewWithT(t)
			o, _, err := formLarge(t.Context(), netip.Prefix{}, shards)
			g.Expect(err).NotTo(HaveOccurred())

			const passes = 20
			o.counts = counts{}
			for range passes {
				g.Expect(o.nextPass(t.Context())).To(Succeed())
			}
			g.Expect(o.counts).To(Equal(counts{passes: passes, views: passes * views, commands: passes * (2*shards*commandsInInspect + views)}))
		})
	}
}

func TestANewOperatorWritesNothingToAClusterAtRest(t *testing.T) {
	g := NewWithT(t)
	first, _, err := formLarge(t.Context(), netip.Prefix{}, 3)
	g.Expect(err).NotTo(HaveOccurred())

	second := newVirtualOperator(first.cell)
	second.clusters = []*queued{{key: first.clusters[0].key}}
	g.Expect(second.settle(t.Context())).To(Succeed())
	g.Expect(second.counts).To(Equal(counts{passes: 1, views: 3, commands: 6*commandsInInspect + 3}))
}

func TestBootstrapActionsHardlyGrowWithShards(t *testing.T) {
	g := NewWithT(t)
	actions := func(shards int) int {
		_, cost, err := formLarge(t.Context(), netip.Prefix{}, shards)
		g.Expect(err).NotTo(HaveOccurred())
		return cost.actions
	}
	small, large, huge := actions(3), actions(10), actions(100)
	g.Expect(small).To(BeNumerically(">", 0))
	// A large cluster learns its slot map in a few waves, however large it is.
	g.Expect(large).To(BeNumerically("<=", 2*small))
	g.Expect(huge).To(BeNumerically("<=", large+2))
}
