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

// pause says why the rule in hand does not act.
func (p *planner) pause(why *pause) {
	p.decision.Poll = p.decision.Poll || why.pace == byPolling
	if !why.until.IsZero() {
		p.wakeAt(why.until)
	}
	if p.wins(why.pace) {
		p.decision.Wait = Step{Rule: p.rule, Reason: why.reason, Blocked: why.pace == byPeople}
	}
}

// pausedBy pauses for the obstacle and returns true, if there is one.
func (p *planner) pausedBy(obstacle *pause) bool {
	if obstacle != nil {
		p.pause(obstacle)
	}
	return obstacle != nil
}

func (p *planner) poll(format string, args ...any) { p.say(byPolling, format, args...) }

func (p *planner) wait(format string, args ...any) { p.say(byNews, format, args...) }

func (p *planner) blocked(format string, args ...any) { p.say(byPeople, format, args...) }

// say is pause, but words only the reason that wins.
func (p *planner) say(how pace, format string, args ...any) {
	why := pause{pace: how}
	if p.wins(how) {
		why.reason = fmt.Sprintf(format, args...)
	}
	p.pause(&why)
}

// wins is true of the first pause, and of the first that needs people.
func (p *planner) wins(how pace) bool {
	return p.decision.Wait.Rule == "" || how == byPeople && !p.decision.Wait.Blocked
}
