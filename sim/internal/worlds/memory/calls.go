package memory

import (
	"context"
	"errors"
	"fmt"
	"os"
	"time"

	apierrors "k8s.io/apimachinery/pkg/api/errors"

	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/mover/vault"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/tap"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// What a call usually costs, at most half as much again. The time-outs are those of the go-redis port.
const (
	kubeReadTime  = 2 * time.Millisecond
	kubeWriteTime = 6 * time.Millisecond
	valkeyTime    = time.Millisecond
	storeTime     = 20 * time.Millisecond
	kubeTimeout   = 2 * time.Second
	readTimeout   = time.Second
	writeTimeout  = 3 * time.Second
)

// One call in stragglerOdds is late, so that the answers of one fan-out can be from well apart.
const (
	stragglerOdds  = 128
	mostStraggling = 20 * time.Millisecond
)

var (
	errKilled        = errors.New("the operator's process has ended")
	errUnavailable   = apierrors.NewServiceUnavailable("the server is currently unable to handle the request")
	errKubeTimeout   = apierrors.NewTimeoutError("request did not complete within the allotted time", 0)
	errValkeyTimeout = fmt.Errorf("%w: %w", admin.ErrUnreachable, os.ErrDeadlineExceeded)
)

// travel spends the time that a request takes to arrive, and fails if the operator has died meanwhile.
func (o *operator) travel(usual time.Duration) error {
	random := o.world.random
	// Whole quarters let the branches of a fan-out share steps of the world, which keeps it fast.
	took := usual + usual/4*time.Duration(random.IntN(3))
	if random.IntN(stragglerOdds) == 0 {
		took += time.Duration(random.Int64N(int64(mostStraggling)))
	}
	o.current.spend(took + o.starvation())
	if o.killed {
		return errKilled
	}
	return nil
}

func (o *operator) struck(kind world.FaultKind) bool {
	fault := o.world.faults.Last(kind)
	return fault != nil && o.world.random.IntN(100) < fault.Percent
}

func (o *operator) askKube() error {
	if err := o.travel(kubeReadTime); err != nil {
		return err
	}
	if o.struck(world.APIErrors) {
		return errUnavailable
	}
	return nil
}

func (o *operator) askValkey() error { return o.travel(valkeyTime) }

func (o *operator) hearValkey(err error) { o.awaitReply(err, readTimeout) }

func (o *operator) awaitReply(err error, timeout time.Duration) {
	if err != nil && errors.Is(err, os.ErrDeadlineExceeded) {
		if early, ok := errors.AsType[gaveUp](err); ok {
			timeout = min(timeout, early.after)
		}
		o.current.spend(timeout)
	}
}

// impatient tells awaitReply of an Inspect that would not have waited the usual time.
type impatient struct{ tap.Admin }

type gaveUp struct {
	error
	after time.Duration
}

func (g gaveUp) Unwrap() error { return g.error }

func (i impatient) Inspect(ctx context.Context, target admin.Target) (admin.Report, error) {
	report, err := i.Admin.Inspect(ctx, target)
	if err != nil && target.Patience > 0 {
		err = gaveUp{err, target.Patience}
	}
	return report, err
}

func (o *operator) writeKube(call world.Call, send func() error) error {
	if err := o.travel(kubeWriteTime); err != nil {
		return err
	}
	if err := o.world.outages.Admit(call); err != nil {
		send = func() error { return err }
	}
	if o.struck(world.APIErrors) {
		send = func() error { return errUnavailable }
	}
	err := o.write(call, send)
	if err == nil && o.struck(world.LostReplies) {
		o.current.spend(kubeTimeout)
		return errKubeTimeout
	}
	return err
}

func (o *operator) writeValkey(call world.Call, send func() error) error {
	if err := o.travel(valkeyTime); err != nil {
		return err
	}
	err := o.write(call, send)
	if err == nil && o.struck(world.LostReplies) {
		err = errValkeyTimeout
	}
	o.awaitReply(err, writeTimeout)
	return err
}

// write sends a write and reports it, unless the operator is to be restarted first.
func (o *operator) write(call world.Call, send func() error) error {
	w := o.world
	if w.writesToRestart > 0 && o == w.operators[0].operator {
		if w.writesToRestart--; w.writesToRestart == 0 {
			o.killed = true
			w.notice(world.Notice{At: w.now, Kind: world.Restarted, Detail: describe(call)})
			return errKilled
		}
	}
	if w.staging.forbids(call) {
		return errStaging
	}
	// Bookkeeping is most of what is written, and is not judged by the state that it meets.
	if call.Verb != world.Relabel && call.Verb != world.PatchStatus {
		w.Truth()
		w.report()
	}
	call.At, call.Before = w.now, w.truth
	call.Pass, call.Began, call.Looked = o.current.pass, o.current.began, o.current.looked
	err := send()
	call.Refusal, _ = errors.AsType[admin.Refusal](err)
	if call.Failed, w.eventful = err != nil, true; err == nil && call.Verb == world.PatchStatus {
		w.fleet.Hear(call.Object)
	}
	w.config.Observer.Called(call)
	return err
}

func describe(call world.Call) string {
	if call.Object == nil {
		return string(call.Verb) + " to Valkey"
	}
	return fmt.Sprintf("%s of a %s", call.Verb, kube.KindOf(call.Object))
}

func (o *operator) openStore(config vault.S3) (controllers.Store, error) {
	opened, err := o.world.fleet.OpenStore(config)
	return tap.Store(opened, tap.Hooks{Ask: func() error { return o.travel(storeTime) }}), err
}
