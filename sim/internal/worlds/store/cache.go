package store

import (
	"context"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/cached"
)

// cache is what an operator's informers hold. It reads the store's own tables, but for the kinds
// that lag and those that lose fields.
type cache struct {
	store   *Store
	lagging []*laggingKind
	// stripped has a table for each kind that loses fields, so that an object is stripped once and
	// not at every read. It is nil until the cache is first used.
	stripped map[kube.Kind]*table
	watchers []func(Change)
	closed   bool
}

type laggingKind struct {
	kind    kube.Kind
	lag     time.Duration
	table   *table
	pending []delayedChange
}

type delayedChange struct {
	Change
	due time.Time
}

// Watch has notify called when a change reaches the cache. It must not write.
func (c *cache) Watch(notify func(Change)) {
	c.fill()
	c.watchers = append(c.watchers, notify)
}

// SetLag delays later changes of one kind. They still arrive in order.
func (c *cache) SetLag(kind kube.Kind, lag time.Duration) {
	if l := c.laggard(kind); l != nil {
		l.lag = lag
		c.dropCaughtUp()
	} else if lag > 0 {
		c.lagging = append(c.lagging, &laggingKind{kind: kind, lag: lag, table: c.store.table(kind).clone()})
	}
}

// Sync delivers the delayed changes that are due.
func (c *cache) Sync(now time.Time) {
	for _, l := range c.lagging {
		for len(l.pending) > 0 && !l.pending[0].due.After(now) {
			change := l.pending[0].Change
			l.pending = l.pending[1:]
			l.table.apply(change)
			c.announce(change)
		}
	}
	c.dropCaughtUp()
}

// Next returns when the next delayed change is due.
func (c *cache) Next() (next time.Time, ok bool) {
	for _, l := range c.lagging {
		if len(l.pending) > 0 && (!ok || l.pending[0].due.Before(next)) {
			next, ok = l.pending[0].due, true
		}
	}
	return next, ok
}

// Close ends the watches.
func (c *cache) Close() { c.closed, c.lagging = true, nil }

func (c *cache) Get(_ context.Context, kind kube.Kind, key types.NamespacedName) (client.Object, error) {
	t := c.table(kind)
	if object := t.byKey[key]; object != nil && t.shows(object) {
		return object, nil
	}
	// Every pass misses the same few objects.
	err := t.missed[key.Name]
	if err == nil {
		err = notFound(kind, key.Name)
		t.missed[key.Name] = err
	}
	return nil, err
}

func (c *cache) List(_ context.Context, kind kube.Kind, cluster types.NamespacedName) ([]client.Object, error) {
	switch t := c.table(kind); {
	case !t.cached:
		return nil, nil
	case cluster != (types.NamespacedName{}):
		return t.byCluster[cluster].snapshot(), nil
	case t.onlyManaged && t.unmanaged > 0:
		return slices.DeleteFunc(slices.Clone(t.all.snapshot()), func(o client.Object) bool { return !managed(o) }), nil
	default:
		return t.all.snapshot(), nil
	}
}

func (c *cache) receive(change Change) {
	if c.closed || len(c.watchers)+len(c.lagging) == 0 && c.stripped == nil {
		return
	}
	if l := c.laggard(change.Kind); l != nil {
		l.pending = append(l.pending, delayedChange{change, c.store.now().Add(l.lag)})
		return
	}
	c.announce(change)
}

func (c *cache) announce(change Change) {
	if t := c.stripped[change.Kind]; t != nil {
		change.Before, change.After = t.byKey[Key(change.Object())], cached.Strip(change.After)
		t.apply(change)
	}
	t := c.store.table(change.Kind)
	change.Before, change.After = t.held(change.Before), t.held(change.After)
	if change.Object() == nil {
		return
	}
	for _, notify := range c.watchers {
		notify(change)
	}
}

// fill does what an informer's first list does.
func (c *cache) fill() {
	if c.stripped != nil {
		return
	}
	var index Index
	for _, kind := range cached.Stripped {
		t := index.table(kind)
		for _, object := range c.whole(kind).all.snapshot() {
			t.apply(Change{Kind: kind, After: cached.Strip(object)})
		}
	}
	c.stripped = index.tables
}

func (c *cache) table(kind kube.Kind) *table {
	c.fill()
	if t := c.stripped[kind]; t != nil {
		return t
	}
	return c.whole(kind)
}

// whole returns the objects that have reached the cache, with all their fields.
func (c *cache) whole(kind kube.Kind) *table {
	if l := c.laggard(kind); l != nil {
		return l.table
	}
	return c.store.table(kind)
}

func (c *cache) laggard(kind kube.Kind) *laggingKind {
	for _, l := range c.lagging {
		if l.kind == kind {
			return l
		}
	}
	return nil
}

func (c *cache) dropCaughtUp() {
	c.lagging = slices.DeleteFunc(c.lagging, func(l *laggingKind) bool { return l.lag <= 0 && len(l.pending) == 0 })
}

// shows reports whether the operator's informers would hold one of the table's objects.
func (t *table) shows(object client.Object) bool {
	return t.cached && (!t.onlyManaged || t.unmanaged == 0 || managed(object))
}

// held returns a version of an object if those informers would hold it, and otherwise nil.
func (t *table) held(object client.Object) client.Object {
	if object == nil || !t.cached || t.onlyManaged && !managed(object) {
		return nil
	}
	return object
}
