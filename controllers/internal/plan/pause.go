package plan

import (
	"fmt"
	"time"
)

// pause is why a rule cannot act yet. nil stands for none.
type pause struct {
	pace   pace
	reason string
	// until is when it ends by itself, if that is known.
	until time.Time
}

// pace is how the operator will learn that a pause has ended.
type pace int

const (
	// byPolling is for something in Valkey that takes moments, and that only asking again shows.
	byPolling pace = iota
	// byNews is for something that Kubernetes or a timer will tell of, or that takes long.
	byNews
	// byPeople is for something that is unlikely to happen by itself.
	byPeople
)

func (how pace) because(format string, args ...any) *pause {
	return &pause{pace: how, reason: fmt.Sprintf(format, args...)}
}

// pause says why the rule in hand does not act. The first that needs people wins, or else the first.
func (p *planner) pause(why *pause) {
	p.decision.Poll = p.decision.Poll || why.pace == byPolling
	if !why.until.IsZero() {
		p.wakeAt(why.until)
	}
	if said := &p.decision.Wait; said.Rule == "" || why.pace == byPeople && !said.Blocked {
		*said = Step{Rule: p.rule, Reason: why.reason, Blocked: why.pace == byPeople}
	}
}

// pausedBy pauses for the obstacle and returns true, if there is one.
func (p *planner) pausedBy(obstacle *pause) bool {
	if obstacle != nil {
		p.pause(obstacle)
	}
	return obstacle != nil
}

func (p *planner) poll(format string, args ...any) { p.pause(byPolling.because(format, args...)) }

func (p *planner) wait(format string, args ...any) { p.pause(byNews.because(format, args...)) }

func (p *planner) blocked(format string, args ...any) { p.pause(byPeople.because(format, args...)) }
