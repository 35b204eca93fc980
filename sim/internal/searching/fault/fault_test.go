package fault

import (
	"math/rand/v2"
	"slices"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

func TestEachFaultThatAWorldInjectsHasOneDescriptor(t *testing.T) {
	var injected, aimed []string
	for _, verb := range scenario.Verbs() {
		if verb.Fault != "" {
			injected = append(injected, verb.Name)
		}
	}
	for _, fault := range All() {
		if fault.Aim != nil {
			aimed = append(aimed, fault.Name)
		}
	}
	NewWithT(t).Expect(aimed).To(ConsistOf(injected))
}

func TestEachDrawUsesItsOwnFault(t *testing.T) {
	g := NewWithT(t)
	dice := Dice{Rand: rand.New(rand.NewPCG(1, 0)), Zones: 3, NodesPerZone: 2, Shards: 3, Replicas: 1, Config: "standard"}
	for _, fault := range All() {
		for _, draw := range slices.Concat(fault.Damages, fault.Hindrances) {
			g.Expect(draw(dice)).To(ContainElement(WithTransform(func(s step) string { return s.Verb().Name }, Equal(fault.Name))))
		}
	}
}
