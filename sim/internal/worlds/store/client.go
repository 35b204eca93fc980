package store

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/validation/field"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Client is one operator's kube.API, with a cache of its own. What it writes shares its maps and slices
// with the store from then on, as what it reads does.
type Client struct {
	cache
}

var _ kube.API = (*Client)(nil)

// NewClient returns a client whose cache does not lag.
func (s *Store) NewClient() *Client {
	c := &Client{cache{store: s}}
	s.Watch(c.receive)
	return c
}

// Cached implements kube.API.
func (c *Client) Cached() kube.Reader { return &c.cache }

// Live implements kube.API.
func (c *Client) Live() kube.Reader { return live{c.store} }

// Create implements kube.API.
func (c *Client) Create(_ context.Context, object client.Object) error {
	stored := Shallow(object)
	if err := c.store.Create(stored); err != nil {
		return err
	}
	object.SetName(stored.GetName())
	keepServerFields(object, stored)
	return nil
}

// Patch implements kube.API.
func (c *Client) Patch(_ context.Context, before, after client.Object) error {
	return c.answer(after, c.store.Update(before, Shallow(after)))
}

// PatchStatus implements kube.API.
func (c *Client) PatchStatus(_ context.Context, before, after client.Object) error {
	return c.answer(after, c.store.UpdateStatus(before, Shallow(after)))
}

// Relabel implements kube.API.
func (c *Client) Relabel(_ context.Context, before, after client.Object) error {
	kind := KindOf(before)
	current, err := c.store.sameObject(kind, before)
	if apierrors.IsConflict(err) {
		// The patch names the UID, so a real server takes it for an attempt to change that.
		return invalid(kind, before, field.Invalid(field.NewPath("metadata", "uid"), before.GetUID(), "field is immutable"))
	} else if err != nil {
		return err
	}
	labels, newLabels := merge(current.GetLabels(), before.GetLabels(), after.GetLabels())
	annotations, newAnnotations := merge(current.GetAnnotations(), before.GetAnnotations(), after.GetAnnotations())
	if newLabels || newAnnotations {
		next := traitsOf[kind].shallow(current)
		next.SetLabels(labels)
		next.SetAnnotations(annotations)
		c.store.commit(kind, current, next)
	}
	return c.answer(after, nil)
}

// Resize implements kube.Resizer.
func (c *Client) Resize(_ context.Context, before, after *corev1.Pod) error {
	_, current, err := c.store.unchanged(before)
	if err != nil {
		return err
	}
	next := *current.(*corev1.Pod)
	next.Spec.Containers = slices.Clone(next.Spec.Containers)
	for i := range next.Spec.Containers {
		next.Spec.Containers[i].Resources = *after.Spec.Containers[i].Resources.DeepCopy()
	}
	next.Generation++
	c.store.commit(kube.Pod, current, &next)
	return c.answer(after, nil)
}

// Delete implements kube.API.
func (c *Client) Delete(_ context.Context, object client.Object, grace kube.Grace) error {
	var options DeleteOptions
	if grace == kube.Immediate {
		options.Grace = new(int64(0))
	}
	return c.store.Delete(object, options)
}

// answer gives a written object its new version.
func (c *Client) answer(written client.Object, err error) error {
	if err != nil {
		return err
	}
	if stored := c.store.Get(KindOf(written), Key(written)); stored != nil {
		written.SetResourceVersion(stored.GetResourceVersion())
		written.SetGeneration(stored.GetGeneration())
	}
	return nil
}

// merge applies the difference between before and after to current, which it copies only to change.
func merge(current, before, after map[string]string) (merged map[string]string, changed bool) {
	merged = current
	open := func() {
		if !changed {
			merged, changed = make(map[string]string, len(current)+1), true
			maps.Copy(merged, current)
		}
	}
	for key, value := range after {
		if was, ok := before[key]; ok && was == value {
			continue
		}
		if is, ok := current[key]; !ok || is != value {
			open()
			merged[key] = value
		}
	}
	for key := range before {
		if _, kept := after[key]; kept {
			continue
		}
		if _, ok := current[key]; ok {
			open()
			delete(merged, key)
		}
	}
	return merged, changed
}

type live struct{ store *Store }

func (l live) Get(_ context.Context, kind kube.Kind, key types.NamespacedName) (client.Object, error) {
	return l.store.Fetch(kind, key)
}

func (l live) List(_ context.Context, kind kube.Kind, cluster types.NamespacedName) ([]client.Object, error) {
	if cluster != (types.NamespacedName{}) {
		return l.store.Members(kind, cluster), nil
	}
	objects := l.store.List(kind)
	if kind == kube.Lease {
		objects = slices.Clone(objects)
		for i, lease := range objects {
			objects[i] = l.store.renewed(lease)
		}
	}
	return objects, nil
}
