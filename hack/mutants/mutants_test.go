package main

import (
	"path/filepath"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/sim"
)

const root = "../.."

func read(t *testing.T, folder string) []mutant {
	mutants, err := readMutants(root, folder)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return mutants
}

func TestEveryInvariantHasAPlantedBug(t *testing.T) {
	g := NewWithT(t)
	summary, err := sim.Explore(t.Context(), sim.Search{From: 1, Seeds: 1})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(summary.Invariants).NotTo(BeEmpty())
	planted := read(t, plantedFolder)
	for name := range summary.Invariants {
		g.Expect(slices.ContainsFunc(planted, func(m mutant) bool { return m.breaks == name })).To(BeTrue(), "no patch breaks %s", name)
	}
	for _, m := range planted {
		g.Expect(summary.Invariants).To(HaveKey(m.breaks), m.name)
	}
}

func TestEveryRegressionIsStrictAndHasARevert(t *testing.T) {
	g := NewWithT(t)
	var regressions, reverts []string
	for _, name := range sim.Names() {
		if short, found := strings.CutPrefix(name, "regressions/"); found {
			regressions = append(regressions, short)
			g.Expect(sim.Load(name)).To(HaveField("Lenient", false), "%s could skip a step unnoticed", name)
		}
	}
	for _, m := range read(t, revertFolder) {
		reverts = append(reverts, m.name)
	}
	g.Expect(reverts).To(ConsistOf(regressions))
}

// The build also shows that every patch still applies and compiles.
func TestWithEveryPatchWovenIn(t *testing.T) {
	reverts := read(t, revertFolder)
	clean, err := build(t.Context(), root, t.TempDir(), slices.Concat(read(t, plantedFolder), reverts))
	NewWithT(t).Expect(err).NotTo(HaveOccurred())

	for _, m := range reverts {
		t.Run(m.name+" fails without its fix", func(t *testing.T) {
			t.Parallel()
			NewWithT(t).Expect(m.relapse(t.Context(), clean)).Error().NotTo(HaveOccurred())
		})
	}
	t.Run("a shrunk seed fails with its patch and passes without", func(t *testing.T) {
		t.Parallel()
		g, planted, folder := NewWithT(t), clean.with(mutant{name: "retire-before-sync"}), t.TempDir()
		g.Expect(planted.call(t.Context(), "explore", "--seeds", "500", "--out", folder)).To(HaveField("Failures", Not(BeEmpty())))
		files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
		g.Expect(files, err).NotTo(BeEmpty())
		for _, file := range files {
			g.Expect(planted.play(t.Context(), file)).NotTo(BeEmpty())
			g.Expect(clean.play(t.Context(), file)).To(BeEmpty())
		}
	})
}

func TestAPatchOutsideFunctionsIsRefused(t *testing.T) {
	g := NewWithT(t)
	w, err := newWeave([]byte("package p\n\nconst limit = 1\n\nfunc f() int { return limit }\n"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(w.add("body", []byte("package p\n\nconst limit = 1\n\nfunc f() int { return -limit }\n"))).To(Succeed())
	g.Expect(w.add("constant", []byte("package p\n\nconst limit = 2\n\nfunc f() int { return limit }\n"))).To(MatchError(ContainSubstring("bodies of functions")))
}
