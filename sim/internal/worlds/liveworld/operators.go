package liveworld

import (
	"context"
	"errors"
	"fmt"
	"log/slog"
	"math/rand/v2"
	"strings"
	"sync"
	"time"

	"github.com/go-logr/logr"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/client-go/rest"

	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/outage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/tap"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

var operatorFaults = []world.FaultKind{world.OperatorDown, world.OperatorRestart, world.SecondOperator, world.APIErrors, world.LostReplies, world.ClockJump}

var (
	errUnavailable   = apierrors.NewServiceUnavailable("the server is currently unable to handle the request")
	errKubeTimeout   = apierrors.NewTimeoutError("request did not complete within the allotted time", 0)
	errValkeyTimeout = fmt.Errorf("%w: the reply was lost", admin.ErrUnreachable)
)

// operators starts and stops the operator, and a second one, to match the faults in force.
type operators struct {
	ctx   context.Context
	world *World

	mu     sync.Mutex
	seats  [2]*operator
	faults world.Faults
	random *rand.Rand
	// writesToRestart counts down to a restart of the first operator. Zero means none is due.
	writesToRestart int
}

// operator is one run of controllers.Run. Once its context has ended, none of its calls gets out.
type operator struct {
	*operators
	alive context.Context
	kill  context.CancelFunc
}

func newOperators(ctx context.Context, w *World) *operators {
	s := &operators{ctx: ctx, world: w, random: rand.New(rand.NewPCG(w.options.Seed, 1))}
	s.mu.Lock()
	defer s.mu.Unlock()
	s.fillSeats()
	return s
}

func (s *operators) inject(fault world.Fault) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if fault.Kind != world.OperatorRestart {
		s.faults = s.faults.With(fault)
	} else if s.writesToRestart = fault.Count; fault.Count == 0 {
		s.vacate(0)
	}
	s.fillSeats()
}

func (s *operators) vacate(seat int) {
	if o := s.seats[seat]; o != nil {
		o.kill()
		s.seats[seat] = nil
	}
}

func (s *operators) fillSeats() {
	up := s.ctx.Err() == nil && s.faults.Last(world.OperatorDown) == nil
	for seat, wanted := range []bool{up, up && s.faults.Last(world.SecondOperator) != nil} {
		if !wanted {
			s.vacate(seat)
		} else if s.seats[seat] == nil {
			o := &operator{operators: s}
			o.alive, o.kill = context.WithCancel(s.ctx)
			s.seats[seat] = o
			s.world.running.Go(o.run)
		}
	}
}

func (s *operators) admit(call world.Call) error {
	s.mu.Lock()
	defer s.mu.Unlock()
	return outage.Admit(s.faults, call)
}

// Now implements controllers.Clock.
func (s *operators) Now() time.Time {
	s.mu.Lock()
	defer s.mu.Unlock()
	return s.world.clock.Now().Add(s.faults.Offset(world.ClockJump))
}

// Wall implements controllers.Clock.
func (s *operators) Wall(d time.Duration) time.Duration { return s.world.clock.Wall(d) }

func (s *operators) struck(kind world.FaultKind) bool {
	s.mu.Lock()
	defer s.mu.Unlock()
	fault := s.faults.Last(kind)
	return fault != nil && s.random.IntN(100) < fault.Percent
}

func (o *operator) run() {
	w := o.world
	valkey, release := w.fleet.NewAdmin(o.alive)
	defer release()
	err := controllers.Run(o.alive, rest.CopyConfig(w.Plane.Operator.Config), controllers.Options{
		Ports: controllers.Ports{
			Valkey:            tap.Valkey(valkey, tap.Hooks{Ask: o.alive.Err, Write: o.writeValkey}),
			Clock:             o.operators,
			Uptime:            w.clock.elapsed,
			OpenStore:         w.fleet.OpenStore,
			OnPass:            o.passed,
			DefaultZoneSpread: w.options.DefaultZoneSpread,
		},
		WrapKube: func(api kube.API) kube.API {
			return tap.Kube(w.stored(api), tap.Hooks{Ask: o.askKube, Write: o.writeKube})
		},
		Logger: logr.FromSlogHandler(panicWatch{w.log.Handler(), w}),
	})
	if o.alive.Err() == nil {
		w.fail(errors.Join(errors.New("the operator has stopped by itself"), err))
	}
}

func (o *operator) passed(pass controllers.Pass) {
	if o.alive.Err() == nil {
		o.world.tell(func(observer world.Observer, at time.Duration) { observer.Passed(world.Pass{Pass: pass, At: at}) })
	}
}

func (o *operator) askKube() error {
	if o.struck(world.APIErrors) {
		return errUnavailable
	}
	return o.alive.Err()
}

func (o *operator) writeKube(call world.Call, send func() error) error {
	if err := o.admit(call); err != nil {
		send = func() error { return err }
	}
	if o.struck(world.APIErrors) {
		send = func() error { return errUnavailable }
	}
	return o.write(call, send, errKubeTimeout)
}

func (o *operator) writeValkey(call world.Call, send func() error) error {
	return o.write(call, send, errValkeyTimeout)
}

func (o *operator) write(call world.Call, send func() error, lostReply error) error {
	w := o.world
	if o.dueForRestart() {
		w.tell(func(observer world.Observer, at time.Duration) {
			observer.Noticed(world.Notice{At: at, Kind: world.Restarted, Detail: string(call.Verb)})
		})
	}
	if err := o.alive.Err(); err != nil {
		return err
	}
	if w.options.Observer != nil && judgedByState(call) {
		w.fleet.Refresh()
	}
	call.Before = w.look()
	err := send()
	if call.Failed = err != nil; call.Object != nil {
		call.Object = clone(call.Object)
	}
	if err == nil && call.Verb == world.PatchStatus {
		w.fleet.Hear(call.Object)
	}
	w.mu.Lock()
	call.At = w.Now()
	w.queue(func(observer world.Observer) { observer.Called(call) })
	w.mu.Unlock()
	if err == nil && o.struck(world.LostReplies) {
		return lostReply
	}
	return err
}

// judgedByState picks out the writes whose safety depends on what the servers hold at that instant.
func judgedByState(call world.Call) bool {
	switch call.Verb {
	case world.Delete, world.Failover, world.Replicate, world.ClaimSlots, world.AddSlots, world.Forget, world.MigrateSlots, world.ShutDown:
		return true
	}
	return call.Verb == world.Patch && kube.KindOf(call.Object) == kube.ValkeyNode
}

func (o *operator) dueForRestart() bool {
	o.mu.Lock()
	defer o.mu.Unlock()
	if o.writesToRestart == 0 || o.seats[0] != o {
		return false
	}
	if o.writesToRestart--; o.writesToRestart > 0 {
		return false
	}
	o.vacate(0)
	o.fillSeats()
	return true
}

// panicWatch reports the panics that controller-runtime recovers from, which show only in its log.
type panicWatch struct {
	slog.Handler
	world *World
}

func (p panicWatch) Enabled(ctx context.Context, level slog.Level) bool {
	return level >= slog.LevelError || p.Handler.Enabled(ctx, level)
}

func (p panicWatch) WithAttrs(attrs []slog.Attr) slog.Handler {
	return panicWatch{p.Handler.WithAttrs(attrs), p.world}
}

func (p panicWatch) WithGroup(name string) slog.Handler {
	return panicWatch{p.Handler.WithGroup(name), p.world}
}

func (p panicWatch) Handle(ctx context.Context, record slog.Record) error {
	if strings.HasPrefix(record.Message, "Observed a panic") {
		var detail []string
		record.Attrs(func(attr slog.Attr) bool { detail = append(detail, attr.String()); return true })
		p.world.tell(func(observer world.Observer, at time.Duration) {
			observer.Noticed(world.Notice{At: at, Kind: world.Crashed, Detail: strings.Join(detail, "\n")})
		})
	}
	return p.Handler.Handle(ctx, record)
}
