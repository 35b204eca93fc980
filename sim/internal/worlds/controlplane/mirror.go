package controlplane

import (
	"context"
	"strconv"
	"sync"
	"sync/atomic"
	"time"

	"k8s.io/apimachinery/pkg/types"
	toolscache "k8s.io/client-go/tools/cache"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// Mirror is the platform.API of a real API server: a copy of its objects that watches keep
// current, and that shows its own writes at once. Like the platform, it is for one goroutine at a time.
type Mirror struct {
	store.Index
	ctx    context.Context
	client client.Client
	now    func() time.Time
	// removed holds objects that a write showed to be gone, until their watch has caught up.
	removed map[types.UID]bool
	// beats holds what stops the renewal of each Node's Lease.
	beats map[string]context.CancelFunc
	// skew is how far the Nodes' clocks are ahead.
	skew atomic.Int64

	mu     sync.Mutex
	queue  []sighting
	notify func()
}

var _ platform.API = (*Mirror)(nil)

type sighting struct {
	object client.Object
	gone   bool
}

// NewMirror watches until ctx ends. It calls notify, from any goroutine, when Sync has something to take in.
// Leases are renewed by the clock now.
func (p *Plane) NewMirror(ctx context.Context, now func() time.Time, notify func()) (*Mirror, error) {
	m := &Mirror{ctx: ctx, client: p.Client, now: now, notify: notify, removed: map[types.UID]bool{}, beats: map[string]context.CancelFunc{}}
	informers, err := cache.New(p.Admin.Config, cache.Options{
		Scheme: Scheme(), Mapper: p.Client.RESTMapper(), DefaultTransform: cache.TransformStripManagedFields(),
		DefaultWatchErrorHandler: func(context.Context, *toolscache.Reflector, error) {},
	})
	if err != nil {
		return nil, err
	}
	var synced []toolscache.InformerSynced
	for _, kind := range store.Kinds() {
		informer, err := informers.GetInformer(ctx, store.Empty(kind))
		if err != nil {
			return nil, err
		}
		handler, err := informer.AddEventHandler(toolscache.ResourceEventHandlerFuncs{
			AddFunc:    func(object any) { m.enqueue(object, false) },
			UpdateFunc: func(_, object any) { m.enqueue(object, false) },
			DeleteFunc: func(object any) { m.enqueue(object, true) },
		})
		if err != nil {
			return nil, err
		}
		synced = append(synced, handler.HasSynced)
	}
	go func() { _ = informers.Start(ctx) }() // it fails only if it is started twice
	if !toolscache.WaitForCacheSync(ctx.Done(), synced...) {
		return nil, ctx.Err()
	}
	m.Sync()
	return m, nil
}

func (m *Mirror) enqueue(object any, gone bool) {
	if missed, ok := object.(toolscache.DeletedFinalStateUnknown); ok {
		object = missed.Obj
	}
	m.mu.Lock()
	m.queue = append(m.queue, sighting{object.(client.Object), gone})
	m.mu.Unlock()
	m.notify()
}

// Sync takes in what the watches have brought.
func (m *Mirror) Sync() {
	m.mu.Lock()
	queue := m.queue
	m.queue = nil
	m.mu.Unlock()
	for _, s := range queue {
		if s.gone {
			m.drop(s.object)
			delete(m.removed, s.object.GetUID())
		} else {
			m.take(s.object)
		}
	}
}

// take keeps an object unless a later version is known.
func (m *Mirror) take(object client.Object) {
	kind := store.KindOf(object)
	held := m.Get(kind, store.Key(object))
	if m.removed[object.GetUID()] || held != nil && version(held) >= version(object) {
		return
	}
	if held != nil && held.GetUID() != object.GetUID() {
		m.forget(kind, store.Key(held))
		held = nil
	}
	m.Apply(store.Change{Kind: kind, Before: held, After: object})
}

func (m *Mirror) drop(object client.Object) {
	kind := store.KindOf(object)
	if held := m.Get(kind, store.Key(object)); held != nil && held.GetUID() == object.GetUID() {
		m.Apply(store.Change{Kind: kind, Before: held})
	}
}

// forget drops an object ahead of its watch.
func (m *Mirror) forget(kind kube.Kind, key types.NamespacedName) {
	if held := m.Get(kind, key); held != nil {
		m.removed[held.GetUID()] = true
		m.drop(held)
	}
}

// version orders the states of objects of one kind. Over etcd it is always a number.
func version(object client.Object) uint64 {
	n, _ := strconv.ParseUint(object.GetResourceVersion(), 10, 64)
	return n
}
