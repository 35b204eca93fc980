package model

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func TestSlotsAreWeighedByTheirSamples(t *testing.T) {
	const mib = 1 << 20
	keys, first, second := map[int]int64{1: 1000, 2: 1000}, admin.Slots{{First: 1, Last: 1}}, admin.Slots{{First: 2, Last: 2}}
	for name, c := range map[string]struct {
		samples       map[int]admin.Sample
		first, second int64
	}{
		"with no samples, keys weigh the same": {nil, 50, 50},
		"large keys weigh more":                {map[int]admin.Sample{1: {Keys: 100, Bytes: 1 * mib}, 2: {Keys: 100, Bytes: 9 * mib}}, 10, 90},
		"a key that was missed may be in any slot that was not seen whole": {
			map[int]admin.Sample{1: {Keys: 100, Bytes: 1 * mib}, 2: {Keys: 100, Bytes: 1 * mib}}, 90, 90,
		},
		"but in no other": {map[int]admin.Sample{1: {Keys: 1000, Bytes: 10 * mib}, 2: {Keys: 100, Bytes: 1 * mib}}, 10, 90},
	} {
		m := &Member{Scales: NewScales(100*mib, keys, c.samples)}
		m.Report.Memory.Data = 100 * mib
		NewWithT(t).Expect(m.Weight(first)).To(BeNumerically("~", c.first*mib, mib), name)
		NewWithT(t).Expect(m.Weight(second)).To(BeNumerically("~", c.second*mib, mib), name)
	}
}
