package fidelity

import (
	"slices"

	"github.com/valkeyoperator/valkey-operator/internal/rig/admintest"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

const (
	maxMembers = 12
	// detection is the longest that it takes to suspect a silent node.
	detection = nodeTimeout*3/2 + quiet
)

func (w *twins) fault(verb string, m *member, do func(admintest.Process)) *step {
	return &step{text: verb + " " + m.name, patience: detection, apply: func(s *side) error {
		do(s.processes[m])
		return nil
	}}
}

// victim returns a member whose loss leaves others awake, and chance no say in who succeeds it.
func (w *twins) victim(isHeir func(*member) bool) *member {
	m := w.mostly((*member).owner)
	if m == nil || len(w.all((*member).awake)) < 3 {
		return nil
	}
	heirs := w.all(func(other *member) bool { return isHeir(other) && other.line(other).Primary == m.target.ID })
	if len(heirs) > 1 {
		return nil
	}
	return m
}

func (m *member) stands() bool { return m.electable }

func (w *twins) drawKill() *step {
	if m := w.victim((*member).stands); m != nil {
		return w.fault("kill", m, admintest.Process.Kill)
	}
	return nil
}

func (w *twins) drawTerminate() *step {
	if m := w.victim((*member).replica); m != nil {
		return w.fault("terminate", m, admintest.Process.Terminate)
	}
	return nil
}

func (w *twins) drawHang() *step {
	m := w.victim((*member).stands)
	if m == nil {
		return nil
	}
	m.hung = true
	return w.fault("hang", m, admintest.Process.Hang)
}

// drawResume leaves out a member whose stale view a newcomer would believe, if it heard that first.
func (w *twins) drawResume() *step {
	m := one(w, w.all(func(m *member) bool { return m.hung && !m.outrun }))
	if m == nil {
		return nil
	}
	m.hung = false
	return w.fault("resume", m, admintest.Process.Resume)
}

// drawStart takes a dead member's address if there is one, and then asks there for the dead member.
func (w *twins) drawStart() *step {
	if len(w.members) >= maxMembers {
		return nil
	}
	vacant := func(m *member) bool {
		return !slices.ContainsFunc(w.members, func(other *member) bool { return other.target.Addr == m.target.Addr && !other.ended() })
	}
	addr := w.newAddress()
	asked := one(w, w.all(vacant))
	if asked != nil {
		addr = asked.target.Addr.Addr()
	}
	m := w.start(addr, one(w, toolbox.ValkeyVersions()), w.random.IntN(2) == 0, one(w, []string{"0", "3600"}))
	if asked == nil {
		asked = m
	}
	return &step{text: "ask for " + asked.name, patience: nodeTimeout, apply: func(s *side) error {
		_, err := s.View(w.ctx, asked.target)
		return err
	}}
}
