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
	fate    fate
	state   shardState
	syncs   syncs
}

// fate is what the spec means for a shard.
type fate int

const (
	// over has only dead and departing members left.
	over fate = iota
	staying
	// leaving is to give up its slots, and then its members.
	leaving
)

// shardState is where a shard stands.
type shardState int

const (
	// steady has just the members that are asked for, all synced.
	steady shardState = iota
	// migrating is steady, but for slots on their way in or out.
	migrating
	// healing has just those members too, but lacks a synced copy or a working primary.
	healing
	// short lacks a member.
	short
	// replacing has a member more than is asked for.
	replacing
	// lost has no copy that answers. Its slots wait for one to return.
	lost
	// abandoned has no copy, and its slots are to start empty.
	abandoned
	// closing has no slots and is to get none, so its members are not replaced.
	closing
)

// staffed reports whether the shard has just the members that are asked for, so that one may be given a successor.
func (s shardState) staffed() bool { return s <= healing }

func (f *facts) stateOf(r *roster) shardState {
	switch {
	// It takes time to tell lost from abandoned, which findOrphans has done.
	case r.state == lost:
		return lost
	case r.fate != staying && !r.Primary.Owns():
		return closing
	case r.state == abandoned:
		return abandoned
	case len(r.present) > f.Size():
		return replacing
	case len(r.present) < f.Size():
		return short
	case r.Copies() != f.Size():
		return healing
	case slices.ContainsFunc(f.reshape.jobs, func(j job) bool { return j.touches(r.Shard) }):
		return migrating
	}
	return steady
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

// holdsPlace is false for a second primary, as when an abandoned one returns. It is no replica
// until its slots have moved, and they move only to a shard that has its replicas.
func holdsPlace(m *model.Member) bool {
	return m.Present() && (m.Leads() || !m.Owns() && !stranded(m))
}

// stranded is true of a copy on a dead Node, in a shard that serves without it. It gets a
// replacement at once, and is given up only when it has had its time to return.
func stranded(m *model.Member) bool {
	primary := m.Shard.Primary
	return m.Health == model.Lost && m.HostSilent && m.Stage == model.Active && primary.IsUp() && primary.Owns()
}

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
		if len(r.present) > 0 || shard.Primary.Owns() {
			r.fate, live = staying, append(live, r)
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
		r.fate = leaving
	}
}

func (f *facts) rosterOf(shard *model.Shard) *roster {
	i, _ := slices.BinarySearchFunc(f.rosters, shard.Index, func(r *roster, index int) int { return r.Index - index })
	return f.rosters[i]
}
