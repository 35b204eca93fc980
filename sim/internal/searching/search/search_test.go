package search

import (
	"bytes"
	"runtime/debug"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/runner"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/memory"
)

func TestFixedSeeds(t *testing.T) {
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	g := NewWithT(t)
	summary, err := Explore(t.Context(), Options{From: 1, Seeds: 300, KeepGoing: true})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(summary.Seeds).To(Equal(300))
	g.Expect(summary.Failures).To(BeEmpty(), "%s", summary)
	g.Expect(summary.FaultsNever).To(BeEmpty())
	g.Expect(summary.RulesNever).To(BeEmpty())
}

func reread(g Gomega, s *scenario.Scenario) *scenario.Scenario {
	text, err := s.Marshal()
	g.Expect(err).NotTo(HaveOccurred())
	read, err := scenario.Parse("drawn.yaml", bytes.NewReader(text))
	g.Expect(err).NotTo(HaveOccurred(), "%s", text)
	return read
}

// The search skips admission, so this is what holds its manifests and patches to the CRDs.
func TestDrawnScenariosAreValidFiles(t *testing.T) {
	g := NewWithT(t)
	for seed := range uint64(200) {
		reread(g, Draw(seed+1))
	}
}

func TestAWrittenSeedReplaysExactly(t *testing.T) {
	g := NewWithT(t)
	for seed := range uint64(12) {
		var transcripts []string
		for _, s := range []*scenario.Scenario{Draw(seed + 1), reread(g, Draw(seed+1))} {
			result, err := runner.Run(t.Context(), s, runner.Options{World: memory.Kind, Verbose: true})
			g.Expect(err).NotTo(HaveOccurred())
			result.Failure = nil
			transcripts = append(transcripts, result.Transcript())

			quiet, err := play(t.Context(), s)
			g.Expect(err).NotTo(HaveOccurred())
			g.Expect(quiet.Verdict).To(Equal(result.Verdict), "writing the timeline changed seed %d", seed+1)
		}
		g.Expect(transcripts[1]).To(Equal(transcripts[0]))
	}
}

func TestSeedsCoverEverySize(t *testing.T) {
	g := NewWithT(t)
	shards, replicas, zones, clusters, tls := map[int]bool{}, map[int]bool{}, map[int]bool{}, map[int]bool{}, map[bool]bool{}
	for seed := range uint64(1000) {
		p := draw(seed)
		zones[p.zones], clusters[len(p.clusters)] = true, true
		for _, c := range p.clusters {
			shards[c.shards], replicas[c.replicas], tls[c.tls] = true, true, true
		}
	}
	g.Expect([]int{len(shards), len(replicas), len(zones), len(clusters), len(tls)}).To(Equal([]int{12, 4, 4, 3, 2}))
}

func TestShrinkKeepsOnlyWhatTheFailureNeeds(t *testing.T) {
	g := NewWithT(t)
	hangs := func(s *scenario.Scenario) bool {
		return slices.ContainsFunc(s.Steps, func(step scenario.Step) bool { return step.Hang != nil })
	}
	shrunk := 0
	for seed := range uint64(300) {
		if !hangs(Draw(seed)) {
			continue
		}
		shrunk++
		small := reread(g, shrink(draw(seed), hangs))
		g.Expect(small.Steps).To(HaveLen(2), "seed %d", seed)
		g.Expect(small.Steps[1].Hang).NotTo(BeEmpty())
		g.Expect(small.Clusters()).To(HaveLen(1))
	}
	g.Expect(shrunk).To(BeNumerically(">", 5))
}

// BenchmarkExplore runs the first seeds as valkey-sim explore does.
func BenchmarkExplore(b *testing.B) {
	defer debug.SetGCPercent(debug.SetGCPercent(800))
	summary, err := Explore(b.Context(), Options{From: 1, Seeds: b.N, KeepGoing: true})
	NewWithT(b).Expect(err).NotTo(HaveOccurred())
	b.ReportMetric(float64(summary.Seeds)/b.Elapsed().Seconds(), "seeds/s")
	b.ReportMetric(summary.MembersPerSeed, "members/seed")
	b.ReportMetric(summary.FaultsPerSeed, "faults/seed")
}
