package store

import (
	"cmp"
	"maps"
	"slices"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/cached"
)

// Change is one object's creation (no Before), update or removal (no After).
type Change struct {
	Kind          kube.Kind
	Before, After client.Object
}

// Object returns the latest form of the object that changed.
func (c Change) Object() client.Object {
	if c.After != nil {
		return c.After
	}
	return c.Before
}

// Index holds immutable objects by key and by cluster, and tells watchers of each change.
// The zero value is empty. The lists it returns never change afterwards.
type Index struct {
	tables   map[kube.Kind]*table
	watchers []func(Change)
}

// Get returns the object, or nil.
func (x *Index) Get(kind kube.Kind, key types.NamespacedName) client.Object {
	return x.table(kind).byKey[key]
}

// List returns every object of the kind, sorted by name.
func (x *Index) List(kind kube.Kind) []client.Object {
	return x.table(kind).all.snapshot()
}

// Members returns the objects that are labelled as part of the cluster, sorted by name.
func (x *Index) Members(kind kube.Kind, cluster types.NamespacedName) []client.Object {
	return x.table(kind).byCluster[cluster].snapshot()
}

// Watch has notify called within each later change. It must not write.
func (x *Index) Watch(notify func(Change)) {
	x.watchers = append(x.watchers, notify)
}

// Apply makes a change, whose Before must be what the index holds.
func (x *Index) Apply(change Change) {
	x.table(change.Kind).apply(change)
	for _, notify := range x.watchers {
		notify(change)
	}
}

func (x *Index) table(kind kube.Kind) *table {
	t := x.tables[kind]
	if t == nil {
		if x.tables == nil {
			x.tables = map[kube.Kind]*table{}
		}
		t = &table{
			byKey: map[types.NamespacedName]client.Object{}, byCluster: map[types.NamespacedName]*sorted{}, missed: map[string]error{},
			cached: cached.Holds(kind), onlyManaged: cached.OnlyManaged(kind),
		}
		x.tables[kind] = t
	}
	return t
}

// table holds the objects of one kind.
type table struct {
	byKey     map[types.NamespacedName]client.Object
	byCluster map[types.NamespacedName]*sorted
	all       sorted
	// missed has the error for each name that a cache was asked for in vain.
	missed map[string]error
	// cached and onlyManaged say what an operator's cache holds of the kind. unmanaged counts the objects that lack its label.
	cached, onlyManaged bool
	unmanaged           int
}

func (t *table) apply(change Change) {
	key := Key(change.Object())
	var was, is *sorted
	if change.Before != nil {
		if was = t.clusterList(change.Before); was == nil && !managed(change.Before) {
			t.unmanaged--
		}
	}
	if change.After == nil {
		delete(t.byKey, key)
		t.all.remove(key)
	} else {
		t.byKey[key] = change.After
		t.all.put(key, change.After)
		if is = t.clusterList(change.After); is != nil {
			is.put(key, change.After)
		} else if !managed(change.After) {
			t.unmanaged++
		}
	}
	if was != nil && was != is {
		was.remove(key)
	}
}

func (t *table) clusterList(object client.Object) *sorted {
	cluster, ok := ClusterOf(object)
	if !ok {
		return nil
	}
	list := t.byCluster[cluster]
	if list == nil {
		list = &sorted{}
		t.byCluster[cluster] = list
	}
	return list
}

func (t *table) clone() *table {
	c := new(*t)
	c.byKey, c.byCluster = maps.Clone(t.byKey), make(map[types.NamespacedName]*sorted, len(t.byCluster))
	c.all = sorted{objects: t.all.snapshot(), shared: true}
	for cluster, list := range t.byCluster {
		c.byCluster[cluster] = &sorted{objects: list.snapshot(), shared: true}
	}
	return c
}

// sorted is a list that is copied only when it is written after it was read.
type sorted struct {
	objects []client.Object
	shared  bool
}

func (s *sorted) snapshot() []client.Object {
	if s == nil {
		return nil
	}
	s.shared = true
	return slices.Clip(s.objects)
}

func (s *sorted) put(key types.NamespacedName, object client.Object) {
	if i, found := s.open(key); found {
		s.objects[i] = object
	} else {
		s.objects = slices.Insert(s.objects, i, object)
	}
}

func (s *sorted) remove(key types.NamespacedName) {
	if i, found := s.open(key); found {
		s.objects = slices.Delete(s.objects, i, i+1)
	}
}

// open makes the list writable and finds the key's place in it.
func (s *sorted) open(key types.NamespacedName) (int, bool) {
	if s.shared {
		s.objects = append(make([]client.Object, 0, len(s.objects)+1), s.objects...)
		s.shared = false
	}
	return slices.BinarySearchFunc(s.objects, key, func(o client.Object, key types.NamespacedName) int {
		if order := cmp.Compare(o.GetName(), key.Name); order != 0 {
			return order
		}
		return cmp.Compare(o.GetNamespace(), key.Namespace)
	})
}
