package fidelity

import (
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strings"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/admintest"
)

func command(m *member, apply func(*side) error, format string, args ...any) step {
	return step{text: m.name + " " + fmt.Sprintf(format, args...), apply: apply}
}

func (w *twins) setEpoch(m *member, epoch uint64) step {
	return command(m, func(s *side) error { return s.SetConfigEpoch(w.ctx, m.target, epoch) }, "SET-CONFIG-EPOCH %d", epoch)
}

func (w *twins) addSlots(m *member, slots admin.Slots) step {
	return command(m, func(s *side) error { return s.AddSlots(w.ctx, m.target, slots) }, "ADDSLOTSRANGE %s", slots)
}

func (w *twins) replicate(m, primary *member) step {
	return command(m, func(s *side) error { return s.Replicate(w.ctx, m.target, primary.target.ID) }, "REPLICATE %s", primary.name)
}

func (w *twins) meet(m *member, peers ...*member) step {
	var addrs []netip.AddrPort
	var names []string
	for _, peer := range peers {
		addrs, names = append(addrs, peer.target.Addr), append(names, peer.name)
	}
	return command(m, func(s *side) error { return s.Meet(w.ctx, m.target, addrs) }, "MEET %v", names)
}

// write offers a key in each of a few slots to every member. The outcomes are its reply.
func (w *twins) write() step {
	return step{text: "write to all", apply: func(s *side) error {
		var outcomes []string
		for _, m := range w.all((*member).awake) {
			outcomes = append(outcomes, m.name)
			for _, slot := range []int{0, 6000, 9000, 16383} {
				outcomes = append(outcomes, string(s.processes[m].Write(slot)))
			}
		}
		return errors.New(strings.Join(outcomes, " "))
	}}
}

func (w *twins) drawWrite() *step { return new(w.write()) }

func (w *twins) drawSetEpoch() *step {
	return new(w.setEpoch(one(w, w.all((*member).awake)), uint64(100+len(w.story))))
}

// drawMeet introduces a member that is alone to all others, or to one, dead or alive.
func (w *twins) drawMeet() *step {
	m := one(w, w.all(func(m *member) bool { return m.awake() && len(m.seen.view) == 1 }))
	// A newcomer cannot count a silent voter, so it may declare it failed. Who hears that is a race.
	if m == nil || slices.ContainsFunc(w.all((*member).awake), (*member).suspectsAnOwner) {
		return nil
	}
	peers := w.all(func(other *member) bool { return other != m && other.awake() })
	if w.random.IntN(2) == 0 {
		peers = []*member{one(w, w.members)}
	}
	for _, other := range w.members {
		other.outrun = other.hung
	}
	step := w.meet(m, peers...)
	step.patience = detection
	return &step
}

// drawForget leaves out the living, who keep coming back and so never settle, unless it will be refused.
func (w *twins) drawForget() *step {
	m, other := one(w, w.all((*member).awake)), one(w, w.all((*member).ended))
	if w.random.IntN(3) == 0 {
		other = one(w, w.all(func(other *member) bool { return other == m || other.target.ID == m.line(m).Primary }))
	}
	if other == nil {
		return nil
	}
	ids := []admin.NodeID{other.target.ID}
	return new(command(m, func(s *side) error { return s.Forget(w.ctx, m.target, ids) }, "FORGET %s", other.name))
}

func (w *twins) drawReplicate() *step {
	m := w.mostly(func(m *member) bool { return !m.owner() })
	if m == nil {
		return nil
	}
	primary := one(w, w.all(func(other *member) bool { return len(m.slotsOf(other)) > 0 }))
	if primary == nil || w.random.IntN(3) == 0 {
		primary = one(w, w.members)
	}
	return new(w.replicate(m, primary))
}

func (w *twins) drawFailover() *step {
	m := w.mostly((*member).replica)
	if m == nil {
		return nil
	}
	mode := one(w, []admin.FailoverMode{admin.Coordinated, admin.Coordinated, admin.Force, admin.Takeover})
	return new(command(m, func(s *side) error { return s.Failover(w.ctx, m.target, mode) }, "FAILOVER %s", mode))
}

// someOf returns all of slots, or the lowest few. Those hold keys.
func (w *twins) someOf(slots admin.Slots) admin.Slots {
	if len(slots) == 0 {
		return admin.Slots{{First: 0, Last: 9}}
	}
	return slots.Lowest(one(w, []int{1, 1000, admin.SlotCount}))
}

func (w *twins) drawMigrate() *step {
	m := w.mostly((*member).owner)
	if m == nil {
		return nil
	}
	to := one(w, w.all(func(other *member) bool { return other != m && m.knows(other) && !other.replica() }))
	if to == nil || w.random.IntN(4) == 0 {
		to = one(w, w.members)
	}
	// Only a job that stalls lasts long enough to meet a later step.
	if hung := one(w, w.all(func(other *member) bool { return other.hung })); hung != nil && w.random.IntN(2) == 0 {
		to = hung
	}
	moves := []admin.Move{{Slots: w.someOf(m.slotsOf(m)), To: to.target.ID}}
	return new(command(m, func(s *side) error { return s.MigrateSlots(w.ctx, m.target, moves) }, "MIGRATESLOTS %s to %s", moves[0].Slots, to.name))
}

func (w *twins) drawCancel() *step {
	m := one(w, w.all(func(m *member) bool { return m.awake() && slices.ContainsFunc(m.seen.jobs, admin.Migration.Running) }))
	if m == nil {
		return nil
	}
	return new(command(m, func(s *side) error { return s.CancelMigrations(w.ctx, m.target) }, "CANCELSLOTMIGRATIONS"))
}

// clusteredPrimary returns a member that may take slots without founding a second cluster.
func (w *twins) clusteredPrimary() *member {
	return one(w, w.all(func(m *member) bool { return m.awake() && !m.replica() && len(m.seen.view) > 1 }))
}

func (w *twins) drawAddSlots() *step {
	m := w.clusteredPrimary()
	if m == nil {
		return nil
	}
	return new(w.addSlots(m, w.someOf(admin.AllSlots().Without(m.assigned()))))
}

func (w *twins) drawClaim() *step {
	m := w.clusteredPrimary()
	if m == nil {
		return nil
	}
	owner := one(w, w.all(func(other *member) bool { return !other.awake() && len(m.slotsOf(other)) > 0 }))
	if owner == nil {
		return nil
	}
	slots, assigned := w.someOf(m.slotsOf(owner)), m.assigned()
	return new(command(m, func(s *side) error { return s.ClaimSlots(w.ctx, m.target, slots, assigned) }, "claims %s of %s", slots, owner.name))
}

// drawConfigure flips a setting that decides whether a sync can start.
func (w *twins) drawConfigure() *step {
	m := one(w, w.all((*member).awake))
	name, usual, other := admin.SyncDelay, "0", "3600"
	if w.random.IntN(2) == 0 {
		name, usual, other = admin.PrimaryAuth, admintest.Password(admin.ReplicationUser), "wrong"
	}
	settings := map[admin.Setting]string{name: usual}
	if m.seen.Settings[name] == usual {
		settings[name] = other
	}
	return new(command(m, func(s *side) error { return s.Configure(w.ctx, m.target, settings) }, "CONFIG SET %s %s", name, settings[name]))
}

func (w *twins) drawLibrary() *step {
	m, name := one(w, w.all((*member).awake)), one(w, []string{"ant", "bee"})
	library := admin.Library{Name: name, Code: fmt.Sprintf("#!lua name=%s\nserver.register_function('%[1]s', function() return 1 end)", name)}
	return new(command(m, func(s *side) error { return s.LoadLibrary(w.ctx, m.target, library) }, "FUNCTION LOAD %s", name))
}
