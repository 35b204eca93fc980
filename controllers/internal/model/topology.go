package model

import (
	"cmp"
	"net/netip"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// NewTopology groups members into shards and settles who owns which slots. It fills in
// what each member's place in the cluster is: Shard, Line, Slots, Repute and Copy.
func NewTopology(members []*Member) Topology {
	var t Topology
	first := 0
	for i, m := range members {
		index := int(m.Node.Spec.ShardIndex)
		if n := len(t.Shards); n == 0 || t.Shards[n-1].Index != index {
			t.Shards, first = append(t.Shards, &Shard{Index: index}), i
		}
		m.Shard = t.Shards[len(t.Shards)-1]
		m.Shard.Members = slices.Clip(members[first : i+1])
	}
	views := distinctViews(members)
	for _, m := range members {
		if m.IsUp() {
			m.Line = *m.View.Find(m.ID)
		}
	}
	claimants := append(slices.Clip(members), t.hear(members, views)...)
	t.settleSlots(claimants, views)
	t.choosePrimaries()
	for _, m := range claimants {
		m.Copy = copyOf(m)
	}
	return t
}

func distinctViews(members []*Member) []admin.View {
	views := make([]admin.View, 0, len(members))
	for _, m := range members {
		if m.IsUp() && !slices.ContainsFunc(views, func(view admin.View) bool { return &view[0] == &m.View[0] }) {
			views = append(views, m.View)
		}
	}
	return views
}

// hearsay is what the members that answered say of one node.
type hearsay struct {
	id admin.NodeID
	// up is true of a member that answered, and so has a line of its own.
	up bool
	// line is nil if nobody knows the node.
	line              *admin.Peer
	suspected, failed bool
}

func (h *hearsay) add(line *admin.Peer) {
	h.suspected = h.suspected || line.Suspected || line.Failed || !line.Myself && !line.Addr.IsValid()
	h.failed = h.failed || line.Failed
	if h.line == nil || !h.up && newer(line, h.line) {
		h.line = line
	}
}

func (h *hearsay) repute() Repute {
	switch {
	case h.failed:
		return Failed
	case h.line != nil && !h.suspected:
		return Vouched
	}
	return Doubted
}

// newer prefers the later epoch. Within one, a node's slots only leave it, but a line with
// none may come from a viewer that never heard its claim.
func newer(a, b *admin.Peer) bool {
	if (len(a.Slots) == 0) != (len(b.Slots) == 0) {
		return len(a.Slots) > 0
	}
	return cmp.Or(cmp.Compare(a.Epoch, b.Epoch), cmp.Compare(b.Slots.Count(), a.Slots.Count())) > 0
}

// hear collects what is said of each node, lists the strangers, and returns the ghosts.
func (t *Topology) hear(members []*Member, views []admin.View) []*Member {
	said := make(map[admin.NodeID]*hearsay, len(members))
	entries := make([]hearsay, len(members))
	for i, m := range members {
		entries[i] = hearsay{id: m.ID, up: m.IsUp()}
		said[m.ID] = &entries[i]
	}
	var unknown []admin.NodeID
	// Views mostly list the same nodes in the same order, which saves a large cluster most of its look-ups.
	inOrder := make([]*hearsay, len(members))
	for _, view := range views {
		for i := range view {
			line := &view[i]
			if line.Handshake {
				t.Handshakes = append(t.Handshakes, *line)
				continue
			}
			h := &inOrder[i%len(inOrder)]
			if *h == nil || (*h).id != line.ID {
				*h = said[line.ID]
			}
			if *h == nil {
				*h = &hearsay{id: line.ID}
				said[line.ID], unknown = *h, append(unknown, line.ID)
			}
			(*h).add(line)
		}
	}
	for i, m := range members {
		h := &entries[i]
		m.Repute = h.repute()
		if !m.IsUp() && h.line != nil {
			m.Line = *h.line
		}
	}

	var ghosts []*Member
	for _, id := range unknown {
		h := said[id]
		t.Strangers = append(t.Strangers, Stranger{ID: id, Line: *h.line, Failing: h.suspected})
		follower := First(members, func(m *Member) bool { return m.IsUp() && m.Line.Primary == id })
		if follower == nil || len(h.line.Slots) == 0 {
			continue
		}
		ghost := &Member{
			Name: "node " + string(id), Shard: follower.Shard, ID: id, Addr: h.line.Addr, Line: *h.line,
			State: State{Health: Unreachable, Stage: Retired, Repute: h.repute()}, Trouble: Trouble{Cause: Unrecorded},
		}
		if host, err := netip.ParseAddr(follower.Report.Replication.PrimaryHost); err == nil && ThroughService(h.line) {
			ghost.Addr = netip.AddrPortFrom(host, admin.ClientPort)
		}
		if h.suspected {
			ghost.Health = Lost
		}
		ghosts = append(ghosts, ghost)
	}
	return ghosts
}

func (t *Topology) settleSlots(claimants []*Member, views []admin.View) {
	claimants = Where(claimants, func(m *Member) bool { return len(m.Line.Slots) > 0 })
	ranges := make([]admin.SlotRange, 0, len(claimants))
	claimed := 0
	for _, m := range claimants {
		m.Slots = m.Line.Slots
		ranges = append(ranges, m.Slots...)
		claimed += m.Slots.Count()
	}
	owned := admin.NewSlots(ranges...)
	if owned.Count() != claimed {
		overrule(claimants)
	}
	t.Owners = Where(claimants, (*Member).Owns)

	rest := admin.AllSlots().Without(owned)
	if len(rest) == 0 {
		return
	}
	ranges = ranges[:0]
	for _, view := range views {
		for i := range view {
			if line := &view[i]; len(line.Slots) > 0 && !t.failingStranger(line.ID) {
				ranges = append(ranges, line.Slots...)
			}
		}
	}
	t.Unowned = rest.Without(admin.NewSlots(ranges...))
	t.Disputed = rest.Without(t.Unowned)
}

func (t *Topology) failingStranger(id admin.NodeID) bool {
	return slices.ContainsFunc(t.Strangers, func(s Stranger) bool { return s.ID == id && s.Failing })
}

// overrule gives a slot that several claim to the latest epoch, as Valkey will.
func overrule(claimants []*Member) {
	byEpoch := slices.Clone(claimants)
	slices.SortStableFunc(byEpoch, func(a, b *Member) int {
		return cmp.Or(cmp.Compare(b.Line.Epoch, a.Line.Epoch), cmp.Compare(a.Health, b.Health))
	})
	var taken admin.Slots
	for _, m := range byEpoch {
		if m.Slots = m.Slots.Without(taken); len(m.Slots) > 0 {
			taken = taken.Union(m.Slots)
		}
	}
}

func (t *Topology) choosePrimaries() {
	for _, m := range t.Owners {
		other := m.Shard.Primary
		if other == nil || cmp.Or(cmp.Compare(m.Health, other.Health), cmp.Compare(other.Slots.Count(), m.Slots.Count())) < 0 {
			m.Shard.Primary = m
		}
	}
	if !slices.ContainsFunc(t.Shards, func(shard *Shard) bool { return shard.Primary == nil }) {
		return
	}
	perZone := map[string]int{}
	for _, m := range t.Owners {
		perZone[m.Zone]++
	}
	for _, shard := range t.Shards {
		if shard.Primary == nil {
			if shard.Primary = shard.slotlessPrimary(perZone, t.Mapped()); shard.Primary != nil {
				perZone[shard.Primary.Zone]++
			}
		}
	}
}

// slotlessPrimary picks who is to lead a shard that has no slots. Once a member has followers it
// stays the choice; until then the choice keeps primaries spread.
func (s *Shard) slotlessPrimary(perZone map[string]int, mapped bool) *Member {
	candidates := Where(s.Members, func(m *Member) bool {
		// While some slots have no known owner, a sibling may be it, and a newcomer is no copy of that.
		rival := func(other *Member) bool {
			return other != m && other.Health != Dead && other.ID != "" && !other.recordedAsJoining() && !other.Follows(m)
		}
		return m.IsUp() && m.Present() && !m.Line.Replica && len(m.Line.Slots) == 0 && (mapped || First(s.Members, rival) == nil)
	})
	if len(candidates) == 0 {
		return nil
	}
	followers := func(primary *Member) int {
		return Count(s.Members, func(m *Member) bool { return m.Follows(primary) })
	}
	return slices.MinFunc(candidates, func(a, b *Member) int {
		return cmp.Or(
			cmp.Compare(followers(b), followers(a)),
			cmp.Compare(perZone[a.Zone], perZone[b.Zone]),
			Prefer(a.Founder(), b.Founder()),
		)
	})
}

// Prefer orders true before false.
func Prefer(a, b bool) int {
	switch {
	case a == b:
		return 0
	case a:
		return -1
	}
	return 1
}
