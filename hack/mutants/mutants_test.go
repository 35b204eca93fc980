package main

import (
	"path/filepath"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

const root = "../.."

func TestEveryPatchStillApplies(t *testing.T) {
	g := NewWithT(t)
	mutants, err := readMutants(root)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(len(mutants)).To(BeNumerically(">=", 12))
	for _, m := range mutants {
		g.Expect(m.apply(t.Context(), root, t.TempDir())).NotTo(BeEmpty(), m.name)
	}
}

func TestAShrunkSeedFailsWithThePatchAndPassesWithout(t *testing.T) {
	g := NewWithT(t)
	mutants, err := readMutants(root)
	g.Expect(err).NotTo(HaveOccurred())
	m := mutants[slices.IndexFunc(mutants, func(m mutant) bool { return m.name == "retire-before-sync" })]
	planted, err := m.build(t.Context(), root, t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	clean, err := buildSimulator(t.Context(), root, t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())

	folder := t.TempDir()
	found, err := planted.call(t.Context(), "explore", "--seeds", "500", "--out", folder)
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(found.Failures).NotTo(BeEmpty())
	files, err := filepath.Glob(filepath.Join(folder, "*.yaml"))
	g.Expect(files, err).NotTo(BeEmpty())
	for _, file := range files {
		g.Expect(planted.play(t.Context(), file)).NotTo(BeEmpty())
		g.Expect(clean.play(t.Context(), file)).To(BeEmpty())
	}
}
