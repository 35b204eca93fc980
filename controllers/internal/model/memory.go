package model

import (
	"cmp"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// BudgetOf is the budget of a member of the template. If that sets no memory, the member is taken
// to get the limit that its namespace gave another.
func BudgetOf(template *v1alpha1.MemberTemplate, injected int64) settings.Budget {
	limit := cmp.Or(settings.Bytes(template.Memory), injected)
	return settings.NewBudget(template.ConfigSettings, limit, limit)
}

// Usable is the part of a capacity that the operator plans to fill, since sizes are estimates.
func Usable(capacity int64) int64 { return capacity / 100 * 95 }

// Fits reports whether the member has room for this many more bytes.
func (m *Member) Fits(bytes int64) bool {
	capacity := m.Budget.Capacity()
	return capacity == 0 || m.Report.Memory.Used+bytes <= Usable(capacity)
}

// Weight estimates the most bytes that the member holds in some of its slots.
func (m *Member) Weight(slots admin.Slots) int64 {
	if len(m.Scales.shares) == 0 {
		return int64(float64(m.Report.Memory.Data) * float64(slots.Count()) / float64(max(m.Slots.Count(), 1)))
	}
	return int64(float64(m.Report.Memory.Data) * m.Scales.share(slots))
}

// reaction bounds the time from one look at a fork to the end of the action that follows the next.
const reaction = 500 * time.Millisecond

// Peak estimates what the member's pod will hold by the time that the operator could next stop
// its fork, which has run for age. With no fork, it is that of one which started now.
func (m *Member) Peak(age time.Duration) int64 {
	fork, written := m.Report.Fork, float64(m.Report.InputRate)
	// A fork has little to measure in its first second. Until then, each byte written is taken to cost one.
	copying := written
	if measuredAt := age - fork.CopiedAge; measuredAt >= time.Second {
		// CopiedAge is in whole seconds, so it may have measured up to a second sooner, and copy that much faster.
		least, most := float64(fork.Copied)/measuredAt.Seconds(), float64(fork.Copied)/max(measuredAt-time.Second, time.Second).Seconds()
		copying = max(least, min(written, most))
	}
	copied := min(max(int64(copying*(age+reaction).Seconds()), fork.Copied), m.Report.Memory.Data)
	return m.Report.Memory.Resident + copied + int64(written*reaction.Seconds())
}

// Overflows reports whether Peak is more than the pod may hold.
func (m *Member) Overflows(age time.Duration) bool {
	return m.Budget.Limit > 0 && m.Peak(age) > m.Budget.Ceiling()
}
