// Package kube is the operator's port to Kubernetes.
package kube

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
)

// Reader reads objects. What it returns is shared: callers must copy before they change it.
type Reader interface {
	// Get fails with a NotFound error if there is no such object.
	Get(ctx context.Context, kind Kind, key types.NamespacedName) (client.Object, error)
	// List returns the objects that the operator labelled as part of the named cluster,
	// sorted by name. The zero key lists every object of the kind. Users make ValkeyBackups
	// with no such label: the cache lists those by their clusterRef, and the API server cannot.
	List(ctx context.Context, kind Kind, cluster types.NamespacedName) ([]client.Object, error)
}

// API is all that the controllers ask of Kubernetes. Errors are those of the API server.
type API interface {
	// Cached may lag. Of Pods, Services, ConfigMaps, Secrets and budgets it holds only
	// those with the operator's managed-by label, and it holds no Lease or Event.
	Cached() Reader
	// Live asks the API server.
	Live() Reader

	// Create fills in the object's UID and resource version.
	Create(ctx context.Context, object client.Object) error
	// Patch sends the difference between before and after, so fields that this release does not
	// know survive. It fails with a conflict if the object has changed since before was read,
	// and gives after its new resource version.
	Patch(ctx context.Context, before, after client.Object) error
	// PatchStatus is Patch for the status subresource.
	PatchStatus(ctx context.Context, before, after client.Object) error
	// Relabel is Patch for labels and annotations alone. It is refused only if the UID has changed.
	Relabel(ctx context.Context, before, after client.Object) error
	// Delete removes the object only if it still has this UID.
	Delete(ctx context.Context, object client.Object, grace Grace) error
}

// Resizer changes the resources of a running pod, where the API server has pods/resize.
type Resizer interface {
	// Resize sends the difference between before and after, and fails with a conflict if the pod
	// has changed since before was read. The kubelet follows later, if its Node has room.
	Resize(ctx context.Context, before, after *corev1.Pod) error
}

// Grace says whether a deleted pod gets time to stop.
type Grace bool

// The two ways to delete.
const (
	Graceful  Grace = true
	Immediate Grace = false
)

// Find returns the object of type T with this key, or nil if there is none.
func Find[T client.Object](ctx context.Context, reader Reader, key types.NamespacedName) (T, error) {
	var none T
	object, err := reader.Get(ctx, KindOf(none), key)
	if err != nil {
		return none, client.IgnoreNotFound(err)
	}
	return object.(T), nil
}

// All is Reader.List for objects of type T.
func All[T client.Object](ctx context.Context, reader Reader, cluster types.NamespacedName) ([]T, error) {
	var none T
	objects, err := reader.List(ctx, KindOf(none), cluster)
	typed := make([]T, len(objects))
	for i, object := range objects {
		typed[i] = object.(T)
	}
	return typed, err
}
