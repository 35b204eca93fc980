package controllers

import "time"

// Kubernetes tells the operator of its own changes. Valkey tells nobody, so it is polled: quickly
// just after something has happened, and less often the longer nothing does.
const (
	quickestPoll = 60 * time.Millisecond
	waitingPoll  = 2 * time.Second
	blockedPoll  = 5 * time.Second
	restingPoll  = 10 * time.Second
	// vigilantPoll is for as long as a fork could take its member over the memory limit.
	vigilantPoll = 200 * time.Millisecond
	// pollPerMember keeps a large cluster from taking a whole core while it waits.
	pollPerMember = 2 * time.Millisecond
)

// Priorities in the work queue.
const (
	menuPriority    = -10
	routinePriority = 0
	repairPriority  = 100
)

// pace remembers when a cluster's passes last had news.
type pace struct {
	state paceState
	since time.Time
}

type paceState struct {
	rule          string
	poll, failing bool
}

func (p *pace) next(now time.Time, o *outcome) time.Duration {
	state := paceState{o.Rule, o.poll, o.Err != nil}
	if state != p.state || p.since.IsZero() || now.Before(p.since) || !state.failing && (o.Action != "" || o.wrote) {
		p.state, p.since = state, now
	}
	shortest := max(quickestPoll, time.Duration(o.members)*pollPerMember)
	poll := max(shortest, min(now.Sub(p.since)/3, waitingPoll))
	switch {
	case state.failing || o.wrote && o.Action == "":
	case o.Action != "":
		return quickestPoll / 4
	case o.Reason == "":
		poll = restingPoll
	case o.poll:
	case o.blocked:
		poll = blockedPoll
	default:
		poll = waitingPoll
	}
	if o.vigilant {
		poll = min(poll, max(shortest, vigilantPoll))
	}
	return soonest(now, poll, o.wake)
}

func soonest(now time.Time, poll time.Duration, wake time.Time) time.Duration {
	if wake.IsZero() {
		return poll
	}
	return max(min(poll, wake.Sub(now)), time.Millisecond)
}
