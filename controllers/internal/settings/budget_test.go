package settings

import (
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func TestDataAndASyncFitEveryLimit(t *testing.T) {
	g := NewWithT(t)
	for limit := int64(256 << 20); limit <= 64<<30; limit *= 2 {
		b := NewBudget(nil, limit, limit)
		g.Expect(b.MaxMemory + 3*b.Buffer).To(BeNumerically("~", limit-2, 2))
		g.Expect(b.Backlog).To(And(BeNumerically(">=", valkeyBacklog), BeNumerically("<", b.Buffer)))
	}
}

func TestAConfigKeepsTheBuffersThatItChooses(t *testing.T) {
	g := NewWithT(t)
	const buffers, dual = string(admin.OutputBuffers), string(admin.DualChannel)
	g.Expect(WithDefaults(map[string]string{buffers: "pubsub 1mb 0 0"}, "384Mi")).To(And(
		HaveKeyWithValue(buffers, "pubsub 1mb 0 0 replica 33554432 0 0"), HaveKeyWithValue(dual, "yes")))
	g.Expect(WithDefaults(map[string]string{buffers: "Slave 1gb 0 0"}, "384Mi")).To(And(
		HaveKeyWithValue(buffers, "Slave 1gb 0 0"), HaveKeyWithValue(dual, "no")))
	g.Expect(WithDefaults(nil, "")).NotTo(Or(HaveKey(buffers), HaveKey(string(admin.Backlog)), HaveKey(maxMemory)))
}
