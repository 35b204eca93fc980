package plan

import (
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// forgettable reports whether everyone may forget the member. Forgetting a primary before its
// slots have a new owner leaves the voters unable to elect one.
func (f *facts) forgettable(m *model.Member) bool {
	if m.ID == "" {
		return true
	}
	if m.Owns() || f.Seeded && len(f.Unowned) > 0 && m.Copy.Possible() {
		return false
	}
	return !f.dependedOn(m.ID)
}

// dispensable reports whether the shard's data, if it has any, is safe without the member.
func (f *facts) dispensable(m *model.Member) bool {
	primary := m.Shard.Primary
	switch {
	case m.Owns():
		return false
	case primary.Owns():
		return primary.IsUp() || !m.Copy.Possible()
	}
	// One that is silent may have taken slots from an owner that is silent too.
	return f.Served() || f.Mapped() && !m.Silent() || !f.Seeded || !m.Copy.Possible()
}

// reliance is what the members that answer still expect of a node.
type reliance int

const (
	unneeded reliance = iota
	// needed has replicas, or slots that nobody else serves.
	needed
	// overruled is credited with slots that another serves.
	overruled
)

func (f *facts) relianceOn(id admin.NodeID) reliance {
	var credited admin.Slots
	for _, viewer := range f.Members {
		if !viewer.IsUp() {
			continue
		}
		if viewer.Line.Primary == id {
			return needed
		}
		if line := viewer.View.Find(id); line != nil && len(line.Slots.Without(credited)) > 0 {
			credited = credited.Union(line.Slots)
		}
	}
	if len(credited) == 0 {
		return unneeded
	}
	for _, owner := range f.Owners {
		if owner.IsUp() {
			credited = credited.Without(owner.Slots)
		}
	}
	if len(credited) > 0 {
		return needed
	}
	return overruled
}

// dependedOn reports whether a member follows the node, or has yet to learn who has its slots now.
func (f *facts) dependedOn(id admin.NodeID) bool {
	return f.relianceOn(id) != unneeded && !slices.Contains(f.outvoted, id)
}

// findOutvoted times the nodes that are overruled and could be forgotten. A takeover can end on the
// very epoch of the primary that it replaces, and nobody then accepts the new owner until the old one is.
func (p *planner) findOutvoted() {
	clock := func(id admin.NodeID) {
		if p.relianceOn(id) == overruled && p.lasted("overruled/"+string(id), "", followPatience) {
			p.outvoted = append(p.outvoted, id)
		}
	}
	for _, m := range p.Members {
		if !m.Owns() && (!m.Present() || m.HostSilent) {
			clock(m.ID)
		}
	}
	for _, stranger := range p.Strangers {
		clock(stranger.ID)
	}
}
