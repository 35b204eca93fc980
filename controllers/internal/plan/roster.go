package plan

import (
	"cmp"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// roster is a shard as the planner counts it.
type roster struct {
	*model.Shard
	// present are the members that count towards its size.
	present []*model.Member
	// wanted is true of a shard that is to stay; leaving, of one that is to give up its slots.
	// A shard of which only dead and departing members are left is neither.
	wanted, leaving bool
	// awaited is true while its slots wait for a lost copy; abandoned, once they no longer do.
	awaited, abandoned bool
	syncs              syncs
}

func (r *roster) slotCount() int {
	slots := 0
	for _, m := range r.Members {
		slots += m.Slots.Count()
	}
	if r.Primary != nil && r.Primary.Node == nil {
		slots += r.Primary.Slots.Count()
	}
	return slots
}

// kept reports whether the shard's members are to be replaced when they go.
func (r *roster) kept() bool { return r.wanted || r.Primary.Owns() }

// holdsPlace is false for a second primary, as when an abandoned one returns. It is no replica
// until its slots have moved, and they move only to a shard that has its replicas.
func holdsPlace(m *model.Member) bool { return m.Present() && (m.Leads() || !m.Owns()) }

func (p *planner) takeRosters() {
	storage := make([]roster, len(p.Shards))
	p.rosters = make([]*roster, len(p.Shards))
	var live []*roster
	for i, shard := range p.Shards {
		r := &storage[i]
		r.Shard, r.present = shard, shard.Members
		if model.Count(shard.Members, holdsPlace) < len(shard.Members) {
			r.present = model.Where(shard.Members, holdsPlace)
		}
		p.rosters[i] = r
		if r.wanted = len(r.present) > 0 || shard.Primary.Owns(); r.wanted {
			live = append(live, r)
		}
	}
	// While some slots have no known owner, a shard that looks empty may not be.
	if len(live) <= p.ShardCount || p.Seeded && !p.Mapped() {
		return
	}
	slices.SortFunc(live, func(a, b *roster) int {
		return cmp.Or(cmp.Compare(b.slotCount(), a.slotCount()), cmp.Compare(a.Index, b.Index))
	})
	for _, r := range live[p.ShardCount:] {
		r.wanted, r.leaving = false, true
	}
}

func (p *planner) rosterOf(shard *model.Shard) *roster {
	i, _ := slices.BinarySearchFunc(p.rosters, shard.Index, func(r *roster, index int) int { return r.Index - index })
	return p.rosters[i]
}
