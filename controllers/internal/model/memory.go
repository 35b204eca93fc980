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
	// Since the fork last measured, each byte written is taken to cost one, as writes may only just have begun.
	// CopiedAge is in whole seconds, so that may be a second longer.
	copied := min(written*(age+reaction).Seconds(), float64(fork.Copied)+written*(fork.CopiedAge+time.Second+reaction).Seconds())
	// A small write can cost a whole page, which only a fork that has run for a second can tell.
	if measuredAt := age - fork.CopiedAge; measuredAt >= time.Second {
		copied = max(copied, float64(fork.Copied)/measuredAt.Seconds()*(age+reaction).Seconds())
	}
	return m.Report.Memory.Resident + min(max(int64(copied), fork.Copied), m.Report.Memory.Data) + int64(written*reaction.Seconds())
}

// Overflows reports whether Peak is more than the pod may hold.
func (m *Member) Overflows(age time.Duration) bool {
	return m.Budget.Limit > 0 && m.Peak(age) > m.Budget.Ceiling()
}
