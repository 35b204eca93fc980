package main

import (
	"testing"

	. "github.com/onsi/gomega"
)

func TestOnlyWhatAnotherModuleCouldNoticeIsABreak(t *testing.T) {
	m := &module{path: "example.com/m", aliased: map[string][]string{"example.com/m/sim/internal/output/record": {"Result"}}}
	for line, breaks := range map[string]bool{
		"- ./controllers/kube.API.Resize: added":                              true,
		"- ./sim.Load: removed":                                               true,
		"- ./sim.Load: changed from func(string) error to func([]byte) error": true,
		"- package example.com/m/deploy: removed":                             true,
		"- ./sim/internal/output/record.Result.Passed: removed":               true,
		"- ./sim/internal/output/record.(*Result).Summary: removed":           true,
		"- ./sim/internal/output/record.Helper: removed":                      false,

		"- ./sim.Result: changed from example.com/m/sim/internal/record.Result to example.com/m/sim/internal/output/record.Result":  false,
		"- ./sim.Result: changed from example.com/m/sim/internal/record.Result to example.com/m/sim/internal/output/record.Outcome": true,
		"- ./sim.Run: changed from func() *Result to func() *Result":                                                                false,
	} {
		NewWithT(t).Expect(len(m.breaks(line+"\n")) > 0).To(Equal(breaks), line)
	}
}

func TestTheAliasesOfPackageSimAreFound(t *testing.T) {
	g := NewWithT(t)
	m, err := readModule("../..")
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(m.aliased[m.presentPath(m.path+"/sim/internal/record")]).To(ContainElements("Result", "Entry"))
	g.Expect(m.exposes(m.path + "/controllers/kube")).To(BeTrue())
	g.Expect(m.exposes(m.path + "/cmd/valkey-sim")).To(BeFalse())
	g.Expect(m.exposes(m.path + "/internal/news")).To(BeFalse())
}
