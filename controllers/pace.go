package controllers

import "time"

// Kubernetes tells the operator of its own changes. Valkey tells nobody, so it is polled: quickly
// just after something has happened, and less often the longer nothing does.
const (
	quickestPoll = 60 * time.Millisecond
	waitingPoll  = 2 * time.Second
	blockedPoll  = 5 * time.Second
	restingPoll  = 10 * time.Second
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
	reason string
	since  time.Time
}

func (p *pace) next(now time.Time, o *outcome) time.Duration {
	if o.Err == nil && (o.Action != "" || o.wrote || o.Rule != p.reason) || p.since.IsZero() || o.Err != nil && p.reason != "error" {
		p.since = now
	}
	p.reason = o.Rule
	longest := waitingPoll
	switch {
	case o.Err != nil:
		p.reason = "error"
	case o.Action != "":
		return quickestPoll / 4
	case o.blocked:
		longest = blockedPoll
	case o.Reason == "" && !o.wrote:
		return soonest(now, restingPoll, o.wake)
	}
	shortest := max(quickestPoll, time.Duration(o.members)*pollPerMember)
	return soonest(now, max(shortest, min(now.Sub(p.since)/3, longest)), o.wake)
}

func soonest(now time.Time, poll time.Duration, wake time.Time) time.Duration {
	if wake.IsZero() {
		return poll
	}
	return max(min(poll, wake.Sub(now)), time.Millisecond)
}
