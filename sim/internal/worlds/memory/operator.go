package memory

import (
	"context"
	"encoding/binary"
	"math"
	"math/rand/v2"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/cached"
	"github.com/valkeyoperator/valkey-operator/internal/news"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/tap"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

const (
	never = time.Duration(math.MaxInt64)
	// startUp is from an operator's start to its caches being full.
	startUp = 500 * time.Millisecond
	// watchDelay is from a change reaching the cache to the start of the pass that it causes.
	watchDelay = 5 * time.Millisecond
)

// seat is a place for an operator: the Deployment's own, or that of one which overlaps it.
type seat struct {
	operator *operator
	// startAt is when an empty seat is filled.
	startAt time.Duration
}

func (s *seat) next() time.Duration {
	if s.operator == nil {
		return s.startAt
	}
	next := never
	if at, due := s.operator.client.Next(); due {
		next = at.Sub(s.operator.world.epoch)
	}
	for _, worker := range s.operator.workers {
		next = min(next, worker.wakeAt)
	}
	return next
}

// vacate ends the operator. Its passes run to their end at once, and every call of theirs fails.
func (s *seat) vacate() {
	if o := s.operator; o != nil {
		o.killed = true
		o.client.Close()
		for _, worker := range o.workers {
			o.current = worker
			worker.stop()
		}
	}
	s.operator, s.startAt = nil, never
}

// seatOperators starts and stops operators to match the faults in force.
func (w *memoryWorld) seatOperators() {
	up := w.faults.Last(world.OperatorDown) == nil
	for i, wanted := range []bool{up, up && w.faults.Last(world.SecondOperator) != nil} {
		switch s := &w.operators[i]; {
		case !wanted:
			s.vacate()
		case s.operator != nil:
			s.operator.setLag()
		case w.now == 0:
			s.startAt = 0
		default:
			s.startAt = min(s.startAt, w.now+startUp)
		}
	}
}

func (w *memoryWorld) injectOperatorFault(fault world.Fault) {
	switch fault.Kind {
	case world.OperatorRestart:
		if w.writesToRestart = fault.Count; fault.Count == 0 {
			w.operators[0].vacate()
		}
	case world.OperatorDown, world.SecondOperator, world.StaleCache, world.APIErrors, world.LostReplies, world.ClockJump, world.StarvedOperator:
		w.faults = w.faults.With(fault)
	default:
		return
	}
	w.seatOperators()
}

func (w *memoryWorld) runOperators(ctx context.Context) {
	for i := range w.operators {
		s := &w.operators[i]
		if s.operator == nil && s.startAt <= w.now {
			s.operator = w.newOperator(ctx)
		}
		if s.operator == nil {
			continue
		}
		s.operator.run()
		if s.operator.killed {
			s.vacate()
			w.seatOperators()
		}
	}
}

// operator is one process of the operator: its cache, its reconcilers and their work queues.
type operator struct {
	world    *memoryWorld
	ctx      context.Context
	client   *store.Client
	clusters reconcile.Reconciler
	configs  reconcile.Reconciler
	stores   reconcile.Reconciler
	workers  []*worker
	// current is the worker whose pass is running.
	current *worker
	killed  bool
}

func (w *memoryWorld) newOperator(ctx context.Context) *operator {
	o := &operator{world: w, ctx: ctx, client: w.store.NewClient()}
	var seed [32]byte
	binary.LittleEndian.PutUint64(seed[:], w.random.Uint64())
	ports := controllers.Ports{
		Kube:              tap.Kube(o.client, tap.Hooks{Ask: o.askKube, Write: o.writeKube}),
		Valkey:            tap.Valkey(impatient{w.fleet.Admin()}, tap.Hooks{Ask: o.askValkey, Hear: o.hearValkey, Write: o.writeValkey}),
		Clock:             clock{w},
		Uptime:            w.Now,
		Sleep:             func(d time.Duration) { o.current.spend(d) },
		WithTimeout:       unbounded,
		Random:            rand.NewChaCha8(seed),
		FanOut:            func(n int, do func(int)) { o.current.fanOut(n, do) },
		OpenStore:         o.openStore,
		OnPass:            o.passed,
		Wake:              func(cluster types.NamespacedName) { o.wake(o.clusters, cluster) },
		DefaultZoneSpread: w.config.DefaultZoneSpread,
	}
	o.clusters, o.configs = controllers.NewClusterReconciler(ports), controllers.NewConfigReconciler(ports)
	o.stores = controllers.NewStoreReconciler(ports)
	o.setLag()
	o.client.Watch(o.watch)
	o.wakeAll(o.configs, kube.ValkeyConfig)
	o.wakeAll(o.clusters, kube.ValkeyCluster)
	o.announce(o.stores, news.Stores, kube.ValkeyBackupStore, kube.ValkeyCluster)
	o.announce(o.clusters, news.Clusters, kube.ValkeyBackup)
	return o
}

// unbounded keeps the wall clock out of a run, which a suspended process would otherwise play differently.
func unbounded(ctx context.Context, _ time.Duration) (context.Context, context.CancelFunc) {
	return ctx, func() {}
}

type clock struct{ world *memoryWorld }

func (c clock) Now() time.Time { return c.world.date().Add(c.world.faults.Offset(world.ClockJump)) }

func (clock) Wall(d time.Duration) time.Duration { return d }

// setLag gives each kind a lag of its own, as each has a watch of its own.
func (o *operator) setLag() {
	fault := o.world.faults.Last(world.StaleCache)
	for _, kind := range slices.Concat(cached.Kinds, cached.BackupKinds) {
		var lag time.Duration
		if fault != nil {
			lag = time.Duration(o.world.random.Int64N(int64(fault.Delay) + 1))
		}
		o.client.SetLag(kind, lag)
	}
}

// wake queues a pass of a reconciler.
func (o *operator) wake(reconciler reconcile.Reconciler, key types.NamespacedName) {
	for _, worker := range o.workers {
		if worker.key == key && worker.reconciler == reconciler {
			worker.enqueue(o.world.now + watchDelay)
			return
		}
	}
	o.workers = append(o.workers, newWorker(o, reconciler, key))
	o.wake(reconciler, key)
}

// run lets each worker that is due go on until its next call.
func (o *operator) run() {
	o.client.Sync(o.world.date())
	for i := 0; i < len(o.workers) && !o.killed; i++ {
		if worker := o.workers[i]; worker.wakeAt <= o.world.now {
			o.current = worker
			worker.resume()
		}
	}
}

func (o *operator) passed(pass controllers.Pass) {
	if w := o.world; !o.killed {
		w.report()
		w.eventful = true
		w.config.Observer.Passed(world.Pass{Pass: pass, At: w.now, Began: o.current.began, Serial: o.current.pass})
	}
}
