package fidelity

import (
	"net/netip"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

// A kind draws a step that suits the members as last seen, or returns nil if it finds none.
var kinds = []struct {
	name   string
	weight int
	draw   func(*twins) *step
}{
	{"kill", 3, (*twins).drawKill},
	{"terminate", 2, (*twins).drawTerminate},
	{"hang", 4, (*twins).drawHang},
	{"resume", 6, (*twins).drawResume},
	{"start", 4, (*twins).drawStart},
	{"meet", 8, (*twins).drawMeet},
	{"forget", 3, (*twins).drawForget},
	{"replicate", 6, (*twins).drawReplicate},
	{"failover", 8, (*twins).drawFailover},
	{"migrate", 5, (*twins).drawMigrate},
	{"cancel", 6, (*twins).drawCancel},
	{"add slots", 2, (*twins).drawAddSlots},
	{"claim slots", 3, (*twins).drawClaim},
	{"set epoch", 1, (*twins).drawSetEpoch},
	{"configure", 2, (*twins).drawConfigure},
	{"load library", 1, (*twins).drawLibrary},
	{"write", 3, (*twins).drawWrite},
}

func (w *twins) draw() (string, step) {
	var urn []int
	for i, kind := range kinds {
		urn = append(urn, slices.Repeat([]int{i}, kind.weight)...)
	}
	for {
		kind := kinds[one(w, urn)]
		if step := kind.draw(w); step != nil {
			return kind.name, *step
		}
	}
}

// found starts one to three shards, up to two replicas of each, and a spare, and writes some keys.
func (w *twins) found() error {
	shards := 1 + w.random.IntN(3)
	var joining, attaching []step
	rest := admin.AllSlots()
	add := func(electable bool) *member {
		m := w.start(w.newAddress(), one(w, toolbox.ValkeyVersions()), electable, "0")
		joining = append(joining, w.setEpoch(m, uint64(len(w.members))), w.meet(m, w.members[:len(w.members)-1]...))
		return m
	}
	for shard := range shards {
		primary := add(true)
		slots := rest.Lowest(rest.Count() / (shards - shard))
		rest = rest.Without(slots)
		joining = append(joining, w.addSlots(primary, slots))
		for replica := range one(w, []int{0, 1, 1, 1, 2}) {
			attaching = append(attaching, w.replicate(add(replica == 0), primary))
		}
	}
	add(true)
	for _, phase := range [][]step{joining, append(attaching, w.write())} {
		for _, step := range phase {
			if _, err := w.take(step); err != nil {
				return err
			}
		}
		if err := w.settle(0); err != nil {
			return err
		}
	}
	return nil
}

func (w *twins) newAddress() netip.Addr { return w.subnet.Addr(len(w.members)) }

func one[T any](w *twins, choices []T) (choice T) {
	if len(choices) > 0 {
		choice = choices[w.random.IntN(len(choices))]
	}
	return choice
}

func (w *twins) all(suits func(*member) bool) []*member {
	return slices.DeleteFunc(slices.Clone(w.members), func(m *member) bool { return !suits(m) })
}

// mostly returns an awake member that suits, and now and then any, so that refusals are compared too.
func (w *twins) mostly(suits func(*member) bool) *member {
	if w.random.IntN(4) == 0 {
		return one(w, w.all((*member).awake))
	}
	return one(w, w.all(func(m *member) bool { return m.awake() && suits(m) }))
}

func (m *member) ended() bool   { return m.seen.ID == "" }
func (m *member) awake() bool   { return !m.ended() && !m.hung }
func (m *member) replica() bool { return m.seen.Replication.Replica }
func (m *member) owner() bool   { return len(m.slotsOf(m)) > 0 }

// line returns m's line for other, or the zero value.
func (m *member) line(other *member) admin.Peer {
	if peer := m.seen.view.Find(other.target.ID); peer != nil {
		return *peer
	}
	return admin.Peer{}
}

func (m *member) knows(other *member) bool          { return m.line(other).ID != "" }
func (m *member) slotsOf(other *member) admin.Slots { return m.line(other).Slots }

func (m *member) suspectsAnOwner() bool {
	return slices.ContainsFunc(m.seen.view, func(peer admin.Peer) bool { return peer.Suspected && len(peer.Slots) > 0 })
}

func (m *member) assigned() (slots admin.Slots) {
	for _, peer := range m.seen.view {
		slots = slots.Union(peer.Slots)
	}
	return slots
}
