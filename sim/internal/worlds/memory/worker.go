package memory

import (
	"fmt"
	"iter"
	"runtime/debug"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// errorBackOff is the wait after a pass that returned an error.
const errorBackOff = time.Second

// worker runs the passes over one object. It is a coroutine that gives way at each call, so the
// world, other clusters and another operator all move between the calls of one pass.
type worker struct {
	operator *operator
	key      types.NamespacedName
	// wakeAt is when the pass in hand goes on, or the next one starts.
	wakeAt time.Duration
	// queued is when the next pass is due.
	queued time.Duration
	busy   bool

	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool

	pass   uint64
	began  time.Duration
	looked *world.Truth
	// branch adds up the time of the calls in one branch of a fan-out. It is nil outside one.
	branch *time.Duration
}

func newWorker(o *operator, key types.NamespacedName) *worker {
	k := &worker{operator: o, key: key, wakeAt: never, queued: never}
	k.next, k.stop = iter.Pull(func(yield func(struct{}) bool) {
		k.yield = yield
		for ok := true; ok; ok = yield(struct{}{}) {
			k.reconcile()
		}
	})
	return k
}

func (k *worker) resume() { k.next() }

func (k *worker) enqueue(at time.Duration) {
	if k.queued = min(k.queued, at); !k.busy {
		k.wakeAt = k.queued
	}
}

func (k *worker) reconcile() {
	o, w := k.operator, k.operator.world
	defer func() {
		if cause := recover(); cause != nil {
			w.notice(world.Notice{At: w.now, Kind: world.Crashed, Cluster: k.key, Detail: fmt.Sprintf("%v\n%s", cause, debug.Stack())})
		}
		k.busy, k.branch, k.wakeAt = false, nil, k.queued
	}()
	w.passes++
	k.busy, k.queued, k.pass, k.began, k.looked = true, never, w.passes, w.now, w.Truth()
	reconciler := o.clusters
	if k.key.Namespace == "" {
		reconciler = o.configs
	}
	switch result, err := reconciler.Reconcile(o.ctx, reconcile.Request{NamespacedName: k.key}); {
	case err != nil:
		k.enqueue(w.now + errorBackOff)
	case result.RequeueAfter > 0:
		k.enqueue(w.now + max(result.RequeueAfter, time.Millisecond))
	}
}

// spend lets time pass for the pass in hand.
func (k *worker) spend(d time.Duration) {
	switch {
	case k.operator.killed:
	case k.branch != nil:
		*k.branch += d
	default:
		k.wakeAt = k.operator.world.now + d
		k.yield(struct{}{})
	}
}

// fanOut runs the branches one after another from a random start, and takes as long as the slowest.
func (k *worker) fanOut(n int, do func(int)) {
	if n == 0 {
		return
	}
	outer := k.branch
	var branch, longest time.Duration
	k.branch = &branch
	for i, first := 0, k.operator.world.random.IntN(n); i < n; i++ {
		branch = 0
		do((first + i) % n)
		longest = max(longest, branch)
	}
	if k.branch = outer; longest > 0 {
		k.spend(longest)
	}
}
