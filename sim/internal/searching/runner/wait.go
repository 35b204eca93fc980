package runner

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

const (
	defaultPatience = 10 * time.Minute
	// finalPatience outlasts the kubelet's longest back-off, followed by a whole roll.
	finalPatience = 30 * time.Minute
	// A state is settled only if it lasts for steadyFor.
	steadyFor = time.Second
	// A run ends with a rest, which in virtual time outlasts the ban on a forgotten node.
	virtualRest = 65 * time.Second
	realRest    = 3 * time.Second
	// pollEvery spaces out the checks of a wait for an expectation.
	pollEvery = 100 * time.Millisecond
)

// until lets the world move until done says so, and reports false if the deadline came first.
func (r *run) until(deadline time.Duration, done func() bool) (bool, error) {
	for {
		stop := deadline
		for _, fault := range r.lasting {
			if fault.endsAt > 0 {
				stop = min(stop, fault.endsAt)
			}
		}
		if err := r.world.Advance(r.ctx, stop); err != nil {
			return false, err
		}
		if err := r.verify(); err != nil {
			return false, err
		}
		now := r.world.Now()
		if err := r.heal(func(fault lastingFault) bool { return fault.endsAt > 0 && fault.endsAt <= now }); err != nil {
			return false, err
		}
		if err := r.welcomeClients(); err != nil {
			return false, err
		}
		if finished := done(); finished || now >= deadline {
			return finished, nil
		}
	}
}

func (r *run) sleep(d time.Duration) error {
	_, err := r.until(r.world.Now()+d, func() bool { return false })
	return err
}

func (r *run) wait(wait *scenario.Wait) error {
	if wait.Time != 0 {
		return r.sleep(time.Duration(wait.Time))
	}
	if wait.Outcome {
		return r.awaitOutcome(wait)
	}
	patience := cmp.Or(time.Duration(wait.Within), defaultPatience)
	deadline := r.world.Now() + patience
	var missing string
	var err error
	switch {
	case wait.Settled:
		missing, err = r.settle(deadline)
	case wait.Until != nil:
		missing, err = r.poll(wait.Until, deadline)
	default:
		r.awaited = wait
		_, err = r.until(deadline, func() bool { return r.awaited == nil })
		if r.awaited != nil {
			r.awaited, missing = nil, "the operator has not done "+scenario.Describe(*wait)
		}
	}
	if err == nil && missing != "" {
		return r.cannot("after %s, %s", patience, missing)
	}
	return err
}

func (r *run) poll(expect *scenario.Expectation, deadline time.Duration) (string, error) {
	for {
		if err := r.sleep(min(pollEvery, deadline-r.world.Now())); err != nil {
			return "", err
		}
		missing, err := r.unmet(expect)
		if err == nil && missing == "" && r.story != nil {
			r.tell(record.Check, r.subject(), "reached", "%s", scenario.Describe(*expect))
		}
		if err != nil || missing == "" || r.world.Now() >= deadline {
			return missing, err
		}
	}
}

// settle waits for all clusters to settle. If the deadline comes first, it says what is unfinished.
func (r *run) settle(deadline time.Duration) (string, error) {
	for {
		// With no cluster left, nothing would end the wait before its deadline.
		if !r.settled() {
			if settled, err := r.until(deadline, r.settled); err != nil || !settled {
				return cmp.Or(r.checker.Unsettled(r.silentHosts()), r.busyWith()), err
			}
		}
		at, writes, steady := r.world.Now(), r.result.Verdict.OperatorWrites, steadyFor
		for _, fault := range r.lasting {
			if fault.Kind == world.StaleCache {
				steady += fault.Delay
			}
		}
		stirred, err := r.until(max(at, r.freshAt, r.retriedAt, r.checker.ElectionsEnd())+steady, func() bool { return r.result.Verdict.OperatorWrites != writes || r.busy() != nil })
		if err != nil {
			return "", err
		}
		if !stirred && r.settled() {
			return "", r.noteSettled()
		}
		if r.world.Now() >= deadline {
			return r.busyWith(), nil
		}
	}
}

func (r *run) settled() bool { return r.busy() == nil && r.checker.Unsettled(r.silentHosts()) == "" }

// busy returns a cluster that the operator has not found in order since the scenario last stirred and its cache caught up, or nil.
func (r *run) busy() *cluster {
	for _, c := range r.clusters {
		pass := &c.lastPass
		if c.Now != nil && c.Now.Object != nil && (pass.Rule != "" || pass.Err != nil || cmp.Or(pass.Began, pass.At) <= max(r.stirredAt, r.freshAt)) {
			return c
		}
	}
	return nil
}

func (r *run) busyWith() string {
	switch c := r.busy(); {
	case c == nil:
		return "the operator keeps writing"
	case c.lastPass.Err != nil:
		return fmt.Sprintf("cluster %s: the last pass failed: %v", c.Key.Name, c.lastPass.Err)
	case c.lastPass.Rule != "":
		return fmt.Sprintf("cluster %s: the operator is still at %s: %s", c.Key.Name, c.lastPass.Rule, c.lastPass.Reason)
	default:
		return fmt.Sprintf("cluster %s: the operator has not looked at it", c.Key.Name)
	}
}

func (r *run) silentHosts() (hosts []string) {
	for _, fault := range r.lasting {
		hosts = slices.Concat(hosts, fault.silences())
	}
	return hosts
}

func (r *run) noteSettled() error {
	if r.stirred {
		took := seconds(max(r.activeAt-r.stirredAt, 0))
		r.stirred, r.result.Verdict.TimeToSettle = false, max(r.result.Verdict.TimeToSettle, took)
		r.tell(record.Check, nil, "settled", "%s after the last edit or fault", took)
	}
	for _, c := range r.clusters {
		if err := r.audit(c); err != nil {
			return err
		}
	}
	if err := r.verify(); err != nil {
		return err
	}
	r.checker.Settled()
	for _, fault := range r.lasting {
		r.disturb(fault)
	}
	return nil
}

// calmDown ends every fault, and requires that all then settles and stays still.
func (r *run) calmDown() error {
	if err := r.heal(func(lastingFault) bool { return true }); err != nil {
		return err
	}
	missing, err := r.settle(r.world.Now() + finalPatience)
	if err != nil {
		return err
	}
	if missing != "" {
		return r.fail(string(invariant.Settles), r.world.Now(), fmt.Sprintf("%s after the last fault, %s", finalPatience, missing))
	}
	rest := realRest
	if r.kind.Exact {
		rest = virtualRest
	}
	r.checker.Rest()
	if err := r.sleep(rest); err != nil {
		return err
	}
	if missing := r.checker.Unsettled(nil); missing != "" {
		return r.fail(string(invariant.Settles), r.world.Now(), "all had settled, but now "+missing)
	}
	if err := r.checkLiveSettings(); err != nil {
		return err
	}
	r.tell(record.Check, nil, "still", "the operator wrote nothing for %s", rest)
	return nil
}
