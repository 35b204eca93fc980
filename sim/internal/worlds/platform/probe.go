package platform

import (
	"cmp"
	"time"

	"k8s.io/apimachinery/pkg/types"
)

// prober is the state of a container's readiness probe.
type prober struct {
	ready, knowsSlots bool
	failures          int32
	// due is the next probe. It is zero while the result is known not to change.
	due time.Time
	// suspect says that the Runtime has signalled a change since the last probe.
	suspect bool
	// running is true while a BackgroundProber is at work.
	running bool
	// failing makes every probe fail.
	failing bool
}

func (p *Platform) probe(w *worker, now time.Time) {
	spec, state := w.container().ReadinessProbe, &w.prober
	if spec == nil {
		state.ready = true
		return
	}
	switch {
	case w.poked && !state.ready:
		state.due = now
	case state.suspect && state.due.IsZero():
		state.due = w.nextProbe(now)
	}
	first := w.started.Add(time.Duration(spec.InitialDelaySeconds) * time.Second)
	if state.running || state.due.IsZero() || !p.reached(w.task, first, now) || !p.reached(w.task, state.due, now) {
		return
	}

	state.suspect, state.due = false, time.Time{}
	background, slow := w.process.(BackgroundProber)
	if !slow {
		p.probed(w, w.process.Probe(), now)
		return
	}
	state.running = true
	background.StartProbe(func(health Health) {
		state.running = false
		p.probed(w, health, p.config.Now())
		p.agenda.soon(w.task)
	})
}

// probed takes in a result. A probe that was asked for meanwhile stays due.
func (p *Platform) probed(w *worker, health Health, now time.Time) {
	spec, state := w.container().ReadinessProbe, &w.prober
	state.knowsSlots = state.knowsSlots || health.Answers && health.KnowsSlots
	if health.Answers && state.knowsSlots && !state.failing {
		state.ready, state.failures = true, 0
	} else if state.failures++; state.failures >= cmp.Or(spec.FailureThreshold, 3) {
		state.ready = false
	}
	if state.due.IsZero() && (state.failures > 0 || p.config.ProbeAlways) {
		state.due = w.nextProbe(now)
		p.agenda.at(w.task, state.due)
	}
}

func (w *worker) nextProbe(now time.Time) time.Time {
	return nextTick(w.started, time.Duration(cmp.Or(w.container().ReadinessProbe.PeriodSeconds, 10))*time.Second, now)
}

// FailProbes makes a pod's readiness probe fail, or lets it run again.
func (p *Platform) FailProbes(key types.NamespacedName, failing bool) {
	if w := p.workerOf(key); w != nil {
		w.prober.failing, w.prober.suspect = failing, true
		p.agenda.soon(w.task)
	}
}
