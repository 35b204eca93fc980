package plan

import (
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// batch gathers the members of one action, with a reason for each.
type batch struct {
	members  []*model.Member
	reasons  []string
	attempts []v1alpha1.Timer
}

func (b *batch) add(m *model.Member, reason string, attempts ...v1alpha1.Timer) {
	b.members, b.reasons, b.attempts = append(b.members, m), append(b.reasons, reason), append(b.attempts, attempts...)
}

func (b *batch) step(action Action) Step {
	return Step{Action: action, Reason: some(b.reasons, "; "), Members: b.members, attempts: b.attempts}
}

// propose acts on the batch, unless it is empty.
func (p *planner) propose(b *batch, action Action) {
	if len(b.reasons) > 0 {
		p.act(b.step(action))
	}
}

// some joins the first few items, so that a reason stays short in a large cluster.
func some(items []string, separator string) string {
	const shown = 3
	if len(items) <= shown+1 {
		return strings.Join(items, separator)
	}
	return strings.Join(items[:shown], separator) + separator + "and " + strconv.Itoa(len(items)-shown) + " more"
}

func names(members []*model.Member) string { return some(model.Names(members), ", ") }

func count(n int, noun string) string {
	if n == 1 {
		return "1 " + noun
	}
	return strconv.Itoa(n) + " " + noun + "s"
}
