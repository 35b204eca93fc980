package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// evictionSlack evicts a little more than it must, since clients keep writing.
const evictionSlack = 0.9

var betweenEvictions = backoff{first: time.Second, most: 15 * time.Second}

// shortage is data that would not fit where it is going.
type shortage struct {
	// holder has, or would get, the data. givers would send it more.
	holder   *model.Member
	givers   []*model.Member
	incoming int64
	capacity int64
}

func (s shortage) String() string {
	const mib = 1 << 20
	return fmt.Sprintf("shard %d would not fit in memory: it needs %d MiB, and may use %d MiB of a maxmemory of %d MiB",
		s.holder.Shard.Index, (s.holder.Report.Memory.Used+s.incoming+mib-1)/mib, model.Usable(s.capacity)/mib, s.capacity/mib)
}

// shortages weighs all the moves at once, so that a scale-in that cannot end does not start.
func shortages(moves []Move) []shortage {
	var all []shortage
	index := map[*model.Member]int{}
	for _, move := range moves {
		if !move.To.IsUp() {
			continue
		}
		i, known := index[move.To]
		if !known {
			i, index[move.To] = len(all), len(all)
			all = append(all, shortage{holder: move.To, capacity: move.To.Budget.Capacity()})
		}
		all[i].givers = append(all[i].givers, move.From)
		all[i].incoming += move.From.Weight(move.Slots)
	}
	return slices.DeleteFunc(all, func(s shortage) bool { return s.holder.Fits(s.incoming) })
}

// smallerAfterRoll returns the capacity that the primary is being rolled down to, or 0.
func (f *facts) smallerAfterRoll(primary *model.Member) int64 {
	if primary.Outdated == "" || !f.budget.allows(plannedChange) || !primary.IsUp() {
		return 0
	}
	var injected int64
	if primary.Template().Memory == "" {
		injected = primary.Budget.Limit
	}
	now, next := primary.Budget.Capacity(), model.BudgetOf(f.Desired.Template, injected).Capacity()
	if now != 0 && next >= now {
		return 0
	}
	return next
}

func (f *facts) rollShortages(primaries []*model.Member) []shortage {
	var all []shortage
	for _, m := range primaries {
		if capacity := f.smallerAfterRoll(m); capacity > 0 && m.Report.Memory.Used > model.Usable(capacity) {
			all = append(all, shortage{holder: m, capacity: capacity})
		}
	}
	return all
}

// roomToRoll reports whether the data of the primary, or of all if it is nil, fits its successor.
func (f *facts) roomToRoll(primary *model.Member) bool {
	if primary != nil {
		return len(f.rollShortages([]*model.Member{primary})) == 0
	}
	return len(f.rollShortages(f.Owners)) == 0
}

func (f *facts) mayEvict() bool {
	return f.budget.allows(plannedChange) && f.Cluster.Annotations[v1alpha1.AnnotationAllowEviction] == "true"
}

// shrinking reports whether a lowered maxmemory has to stay, lest the cache fill up again.
func (f *facts) shrinking(m *model.Member) bool {
	return f.mayEvict() && m.Owns() && (len(f.reshape.moves) > 0 || f.smallerAfterRoll(m) > 0)
}

// makeRoom says what does not fit and, where eviction is allowed, lowers maxmemory until it does.
func (p *planner) makeRoom() {
	if !p.budget.allows(plannedChange) || len(p.reshape.jobs) > 0 {
		return
	}
	short := p.rollShortages(p.Owners)
	// A roll to more memory may be all that the moves need.
	if len(short) == 0 {
		short = p.reshape.overfull
	}
	if len(short) == 0 {
		return
	}
	if !p.mayEvict() {
		p.blocked("%s; give it more memory, or accept eviction with the annotation %s", short[0], v1alpha1.AnnotationAllowEviction)
		return
	}
	var evicting []*model.Member
	var limits []int64
	for _, s := range short {
		memory := s.holder.Report.Memory
		kept := evictionSlack * float64(model.Usable(s.capacity)-(memory.Used-memory.Data)) / float64(memory.Data+s.incoming)
		for _, m := range append([]*model.Member{s.holder}, s.givers...) {
			memory, current := m.Report.Memory, liveLimit(m)
			limit := memory.Used - memory.Data + int64(kept*float64(memory.Data))
			switch i := slices.Index(evicting, m); {
			case kept <= 0:
				p.blocked("%s, even with no keys", s)
				return
			case m.Report.Settings[admin.EvictionPolicy] == settings.NoEviction:
				p.blocked("%s, and maxmemory-policy noeviction evicts nothing", s)
				return
			case current > 0 && memory.Used > current+current/50:
				p.poll("%s; %s is evicting keys", s, m.Name)
				return
			case i >= 0:
				limits[i] = min(limits[i], limit)
			case m.Owns():
				evicting, limits = append(evicting, m), append(limits, limit)
			}
		}
	}
	if tried := p.resume(p.rule, ""); p.due(tried, betweenEvictions) {
		p.act(Step{
			Action: Evict{limits}, Members: evicting, Warning: true, attempts: []v1alpha1.Timer{p.another(tried)},
			Reason: fmt.Sprintf("%s evict keys, as allowed: %s", names(evicting), short[0]),
		})
	} else {
		p.poll("%s; keys are being displaced", short[0])
	}
}
