package observe

import (
	"context"
	"errors"
	"os"
	"syscall"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// A pass is as slow as its slowest member, and an address goes with its pod, so the wait for
// a member that has stopped is spent in full. These keep it from holding up repairs.
const (
	// lastWord is how long a member that has exited, or tripped its wire, has to prove otherwise. It adds to every failover.
	lastWord = 25 * time.Millisecond
	// bystanderWait is for a replica that may have died with another shard's primary, whose failover it holds up.
	bystanderWait = 40 * time.Millisecond
	// shortWait is for a member that is about to stop, or that has just let the usual time run out.
	shortWait = 150 * time.Millisecond
	// fullWaitEvery gives a member that is merely slow its chance.
	fullWaitEvery = 10 * time.Second
)

// hung maps the members that are likely to time out, going by the last look, to when they last had their chance.
type hung map[string]time.Time

// patience is 0 for a member that gets the usual time, such as one whose pod has merely
// vanished: a forced delete leaves its server running.
func (v *survey) patience(m *model.Member) time.Duration {
	since, silent := v.hung[m.Name]
	switch {
	case m.Pod == nil && m.Stage.Retired() || exited(m) || m.Wire.Tripped():
		return lastWord
	case m.Bystander:
		return bystanderWait
	// A fork or a meeting that may have to be stopped cannot wait for one that is unlikely to answer.
	case v.pressed && (silent || m.ID == ""):
		return shortWait
	case m.Stage == model.Leaving, silent && v.began.Sub(since).Abs() < fullWaitEvery, !silent && v.hurried:
		return shortWait
	}
	return 0
}

func exited(m *model.Member) bool { return m.Pod != nil && serverStatus(m.Pod).State.Terminated != nil }

// stillHung is what the next look is to remember.
func (v *survey) stillHung() hung {
	var next hung
	for i, err := range v.errs {
		m := v.s.Members[i]
		// A server that has stopped listening is about to lose its address, maybe before Kubernetes says so.
		stopped := m.ID != "" && errors.Is(err, syscall.ECONNREFUSED)
		if !stopped && !errors.Is(err, os.ErrDeadlineExceeded) && !errors.Is(err, context.DeadlineExceeded) {
			continue
		}
		if next == nil {
			next = hung{}
		}
		if next[m.Name] = v.hung[m.Name]; stopped || v.patience(m) == 0 {
			next[m.Name] = v.began
		}
	}
	return next
}

// pressed is true of an operator's first look too, which cannot know what the one before it was watching.
func (m *Memo) pressed() bool { return m.Vigilant && m.cramped || m.dangling || m.vigil.at.IsZero() }

// littleRoom reports whether a fork of the member, running or not, would have to be stopped within a few seconds.
func littleRoom(m *model.Member) bool {
	const seconds = 3
	// What is written is held once more by the fork, and once in a queue.
	fork, coming := m.Report.Fork, 2*m.Report.InputRate*seconds
	return m.Budget.Limit > 0 && m.Peak(max(fork.Age, fork.CopiedAge))+coming > m.Budget.Ceiling()
}

func forksWithLittleRoom(m *model.Member) bool {
	return (m.Report.Fork.Snapshot || m.Report.Fork.Export) && littleRoom(m)
}
