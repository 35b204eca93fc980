package fidelity

import (
	"context"
	"errors"
	"fmt"
	"math/rand/v2"
	"net/netip"
	"strings"
	"testing"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/admintest"
	"github.com/valkeyoperator/valkey-operator/internal/rig/valkeyproc"
)

const (
	nodeTimeout = 2 * time.Second
	poll        = 200 * time.Millisecond
	// quiet is longer than the one second between a server's pings, and between its attempts to sync.
	quiet = 1500 * time.Millisecond
	// limit leaves time for a second election.
	limit = 20 * time.Second
)

// twins are the same members, with the same IDs and addresses, in the fake and for real.
type twins struct {
	ctx        context.Context
	random     *rand.Rand
	subnet     *valkeyproc.Subnet
	fake, real *side
	members    []*member
	// clock is the real time up to which the fake has run.
	began, clock time.Time
	story        []string
}

type side struct {
	admintest.World
	processes map[*member]admintest.Process
}

type member struct {
	name   string
	target admin.Target
	// electable is false for a member that never stands for election by itself.
	electable bool
	hung      bool
	// outrun is true if another joined while it hung.
	outrun bool
	// seen is the fake's member at the last look.
	seen sight
}

// step is one command or fault.
type step struct {
	text string
	// apply returns the reply. Nil stands for OK, and for a fault.
	apply func(*side) error
	// patience is how long its effects may take to begin.
	patience time.Duration
}

// play returns the first difference, with the steps that led to it.
func play(t *testing.T, seed uint64, steps int, tally *tally) error {
	subnet := admintest.Subnet(t)
	w := &twins{
		ctx: t.Context(), random: rand.New(rand.NewPCG(seed, 0)), subnet: subnet, began: time.Now(), clock: time.Now(),
		fake: &side{admintest.Fake(t, seed), map[*member]admintest.Process{}},
		real: &side{admintest.Real(t), map[*member]admintest.Process{}},
	}
	defer func() {
		for _, process := range w.real.processes {
			process.Kill()
		}
	}()
	err := w.found()
	for accepted := 0; err == nil && accepted < steps; {
		kind, step := w.draw()
		var refused bool
		if refused, err = w.take(step); refused {
			tally.add(kind + ", refused")
		} else if err == nil {
			accepted++
			tally.add(kind)
			err = w.settle(step.patience)
		}
	}
	if err != nil {
		return fmt.Errorf("%s\n%w", strings.Join(w.story, "\n"), err)
	}
	return nil
}

// take applies a step to both sides, and compares their replies word for word.
func (w *twins) take(step step) (refused bool, err error) {
	w.catchUp()
	fakeErr, realErr := step.apply(w.fake), step.apply(w.real)
	fake, real := w.reply(fakeErr), w.reply(realErr)
	w.story = append(w.story, fmt.Sprintf("%5.1fs %s: %s", time.Since(w.began).Seconds(), step.text, real))
	if fake != real {
		return false, errors.New("the fake replied: " + fake)
	}
	_, refused = errors.AsType[admin.Refusal](realErr)
	return refused, nil
}

func (w *twins) reply(err error) string {
	if err == nil {
		return "OK"
	}
	for _, class := range []error{admin.ErrUnreachable, admin.ErrWrongNode, admin.ErrAuth} {
		if errors.Is(err, class) {
			return class.Error()
		}
	}
	return w.withNames(err.Error())
}

func (w *twins) withNames(text string) string {
	for _, m := range w.members {
		text = strings.ReplaceAll(text, string(m.target.ID), m.name)
	}
	return text
}

// catchUp gives the fake the time that the real servers have had.
func (w *twins) catchUp() {
	now := time.Now()
	w.fake.Wait(now.Sub(w.clock))
	w.clock = now
}

// settle waits until both sides look the same and have stopped changing.
func (w *twins) settle(patience time.Duration) error {
	began, changed := time.Now(), time.Now()
	var last string
	for {
		w.real.Wait(poll)
		w.catchUp()
		fake, real := w.picture(w.fake), w.picture(w.real)
		differences := compare(fake, real)
		if now := strings.Join(fake, "\n"); now != last || differences != "" {
			last, changed = now, time.Now()
		}
		switch {
		case time.Since(changed) >= quiet && time.Since(began) >= patience:
			return nil
		case time.Since(began) >= limit && differences != "":
			return errors.New("the settled topologies differ:\n" + differences)
		case time.Since(began) >= 2*limit:
			return errors.New("neither side settles")
		}
	}
}

// start is not a step, since the real server needs the ID that the fake draws.
func (w *twins) start(addr netip.Addr, version string, electable bool, syncDelay string) *member {
	boot := admintest.Boot{Addr: addr, Version: version, Settings: admintest.Settings{
		"cluster-node-timeout": fmt.Sprint(nodeTimeout.Milliseconds()), "cluster-manual-failover-timeout": "1000",
		"shutdown-on-sigterm": "failover", "shutdown-timeout": "1",
		"cluster-replica-no-failover": map[bool]string{true: "no", false: "yes"}[electable],
		"repl-diskless-sync-delay":    syncDelay,
		// A long timer that ran out in the middle of a later step would race with it.
		"cluster-blacklist-ttl": "3600", "repl-timeout": "3600", "cluster-replica-validity-factor": "1000",
	}}
	w.catchUp()
	fake := w.fake.Start(boot)
	boot.ID = fake.ID()
	m := &member{name: "n" + fmt.Sprint(len(w.members)), target: admintest.Target(addr, boot.ID), electable: electable}
	w.fake.processes[m], w.real.processes[m] = fake, w.real.Start(boot)
	w.members = append(w.members, m)
	w.story = append(w.story, fmt.Sprintf("%5.1fs %s starts at %s: %s, ID %.4s, electable %t, sync delay %s",
		time.Since(w.began).Seconds(), m.name, addr, version, boot.ID, electable, syncDelay))
	return m
}
