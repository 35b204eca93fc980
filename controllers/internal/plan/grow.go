package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

var betweenRaises = backoff{first: 5 * time.Second, most: 5 * time.Minute}

// growPrimaries gives a primary that has to fork the memory that its successor is to have. For a
// shard that cannot sync, no roll could.
func (p *planner) growPrimaries() {
	if p.Desired == nil || !p.budget.allows(plannedChange) || model.First(p.Owners, func(m *model.Member) bool { return m.Outdated != "" }) == nil {
		return
	}
	var b batch
	limit := settings.Bytes(p.Desired.Template.Memory)
	for _, m := range p.Owners {
		if !m.IsUp() || !m.Present() || m.Outdated == "" || m.AskedLimit == 0 || m.AskedLimit >= limit {
			continue
		}
		r := p.rosterOf(m.Shard)
		forks := r.Copies() < len(r.present) || slices.ContainsFunc(p.reshape.moves, func(move Move) bool { return move.From == m })
		// At worst, every page is held twice.
		tight := r.syncs.record.Attempts > 0 || m.Report.Memory.Resident+m.Report.Memory.Data+m.Budget.Buffer > m.Budget.Ceiling()
		if !forks || !tight {
			continue
		}
		if tried := p.resume(shardKey("grow", r.Index), m.Name); p.due(tried, betweenRaises) {
			b.add(m, fmt.Sprintf("%s has to fork, so its memory is raised in place from %s to %s", m.Name, size(m.AskedLimit), size(limit)), p.another(tried))
		}
	}
	p.propose(&b, Grow{limit})
}
