package main

import (
	"io"
	"os/exec"
	"slices"
	"testing"

	. "github.com/onsi/gomega"
)

func TestEachInnermostOperandGetsASwitch(t *testing.T) {
	g := NewWithT(t)
	const source = "package plan\nfunc f(a, b, c bool) bool { return a && (b || !c) }\n"
	guards, err := findGuards("f.go", []byte(source), 1)
	g.Expect(guards, err).To(HaveLen(3))
	g.Expect(withSwitches(source, guards)).To(ContainSubstring("return (toggle.Dropped(1) || toggle.Note(1, a, false)) && " +
		"((!toggle.Dropped(2) && toggle.Note(2, b, true)) || (!toggle.Dropped(3) && toggle.Note(3, !c, true)))"))
}

func TestThePlannerBuildsWithItsSwitchesAndEachExcuseNamesAGuard(t *testing.T) {
	g := NewWithT(t)
	guards, overlay, err := instrument("../..", t.TempDir())
	g.Expect(err).NotTo(HaveOccurred())
	output, err := exec.CommandContext(t.Context(), "go", "build", "-overlay", overlay, "../../"+planner).CombinedOutput()
	g.Expect(err).NotTo(HaveOccurred(), string(output))
	for _, name := range excused() {
		g.Expect(slices.ContainsFunc(guards, func(g guard) bool { return g.name() == name })).To(BeTrue(), name)
	}
}

func TestTheVerdict(t *testing.T) {
	g := NewWithT(t)
	guards := []guard{{file: "promote.go", function: "f", text: "a"}, {}, {}, {}, {}}
	g.Expect(judge(io.Discard, guards, []bool{true, true, true, true, false}, nil)).To(Succeed())
	g.Expect(judge(io.Discard, guards, []bool{true, true, true, false, false}, nil)).To(MatchError(ContainSubstring("fewer than 80%")))
	g.Expect(judge(io.Discard, guards, []bool{false, true, true, true, true}, nil)).To(MatchError(ContainSubstring("1 grave")))
	g.Expect(judge(io.Discard, guards, []bool{false, true, true, true, true}, []string{"f: a"})).To(Succeed())
}
