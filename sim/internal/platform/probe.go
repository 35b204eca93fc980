package platform

import (
	"cmp"
	"time"
)

// prober is the state of a container's readiness probe.
type prober struct {
	ready, knowsSlots bool
	failures          int32
	// due is the next probe. It is zero while the result is known not to change.
	due time.Time
	// suspect says that the Runtime has signalled a change since the last probe.
	suspect bool
}

func (p *Platform) probe(w *worker, now time.Time) {
	spec, state := w.container().ReadinessProbe, &w.prober
	if spec == nil {
		state.ready = true
		return
	}
	period := time.Duration(cmp.Or(spec.PeriodSeconds, 10)) * time.Second
	switch {
	case w.poked && !state.ready:
		state.due = now
	case state.suspect && state.due.IsZero():
		state.due = nextTick(w.started, period, now)
	}
	first := w.started.Add(time.Duration(spec.InitialDelaySeconds) * time.Second)
	if state.due.IsZero() || !p.reached(w.task, first, now) || !p.reached(w.task, state.due, now) {
		return
	}

	health := w.process.Probe()
	state.knowsSlots = state.knowsSlots || health.Answers && health.KnowsSlots
	state.suspect, state.due = false, time.Time{}
	if health.Answers && state.knowsSlots {
		state.ready, state.failures = true, 0
	} else if state.failures++; state.failures >= cmp.Or(spec.FailureThreshold, 3) {
		state.ready = false
	}
	if state.failures > 0 || p.config.ProbeAlways {
		state.due = nextTick(w.started, period, now)
		p.agenda.at(w.task, state.due)
	}
}
