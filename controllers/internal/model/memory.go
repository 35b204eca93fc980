package model

import (
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

// Capacity is the most that a member of the template may hold, in bytes, or 0 if nothing limits it.
func Capacity(template *v1alpha1.MemberTemplate) int64 {
	if limit := render.MaxMemory(template); limit > 0 || template.Memory == "" {
		return limit
	}
	limit, _ := resource.ParseQuantity(template.Memory)
	return limit.Value()
}

// Usable is the part of a capacity that the operator plans to fill. Sizes are estimates, and
// a target that runs out during an import evicts all its own keys.
func Usable(capacity int64) int64 { return capacity / 100 * 95 }

// Fits reports whether the member has room for this many more bytes.
func (m *Member) Fits(bytes int64) bool {
	capacity := Capacity(m.Template())
	return capacity == 0 || m.Report.Memory.Used+bytes <= Usable(capacity)
}

// Weight estimates the bytes that the member holds in some of its slots. Valkey gives no size
// for a slot, so keys are taken to weigh the same.
func (m *Member) Weight(slots admin.Slots) int64 {
	part, whole := int64(slots.Count()), int64(m.Slots.Count())
	if len(m.SlotKeys) > 0 {
		part, whole = 0, 0
		for slot, keys := range m.SlotKeys {
			whole += keys
			if slots.Has(slot) {
				part += keys
			}
		}
	}
	return int64(float64(m.Report.Memory.Data) * float64(part) / float64(max(whole, 1)))
}
