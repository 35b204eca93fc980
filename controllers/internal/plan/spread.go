package plan

import (
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// A zone may have Nodes but no room for good. With bestEffort the operator then stops trying,
// until the set of working zones changes.
const bestEffortSpreads = 5

var betweenSpreads = backoff{first: 10 * time.Second, most: 10 * time.Minute}

// spreadZones replaces a replica that shares a zone with its shard, once there is a zone that it lacks.
func (p *planner) spreadZones() {
	if p.Desired == nil || !p.budget.allows(plannedChange) {
		return
	}
	var next successors
	for _, r := range p.rosters {
		m := model.First(r.present, func(m *model.Member) bool {
			beside := func(other *model.Member) bool { return other != m && other.Zone == m.Zone }
			return !m.Leads() && m.Zone != "" && model.First(r.present, beside) != nil
		})
		if m == nil || r.fate != staying {
			continue
		}
		tried := p.resume(shardKey("spread", r.Index), fingerprint(append([]string{m.Name}, p.Desired.Zones...)...))
		used := places(r.present, nil)
		if !r.state.staffed() || !slices.ContainsFunc(p.Desired.Zones, func(zone string) bool { return !slices.Contains(used, zone) }) {
			continue
		}
		if !required(p.Desired) && tried.Attempts >= bestEffortSpreads {
			continue
		}
		p.wait("shard %d has two members in %s, and another zone works", r.Index, m.Zone)
		if p.budget.allows(replacement) && r.state == steady && p.due(tried, betweenSpreads) && !p.pausedBy(p.missingParts()) {
			aims := p.aims(p.Desired, r.present, m)
			aim := aims[int(tried.Attempts)%len(aims)]
			aim.Strict = true
			p.addSuccessor(&next, m, p.forGrowth(), aim, "it shares "+m.Zone+" with its shard", p.another(tried))
		}
	}
	p.propose(&next.batch, AddMembers{next.added})
}
