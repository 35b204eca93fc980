package kube

import (
	"context"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// New returns the API of a real cluster. Reads of the cache go to cache, and all else to live.
// It is a Resizer too.
func New(cache client.Reader, live client.Client) API {
	return api{cached: reader{cache}, client: live}
}

// ClusterSelector matches the labels of the objects that are part of the named cluster.
func ClusterSelector(name string) client.MatchingLabels {
	return client.MatchingLabels{v1alpha1.LabelInstance: name, v1alpha1.LabelManagedBy: v1alpha1.ManagerName}
}

type api struct {
	cached reader
	client client.Client
}

func (a api) Cached() Reader { return a.cached }
func (a api) Live() Reader   { return reader{a.client} }

func (a api) Create(ctx context.Context, object client.Object) error {
	return a.client.Create(ctx, object)
}

func (a api) Patch(ctx context.Context, before, after client.Object) error {
	return send(after, func(own client.Object) error { return a.client.Patch(ctx, own, locked(before)) })
}

func (a api) PatchStatus(ctx context.Context, before, after client.Object) error {
	return send(after, func(own client.Object) error { return a.client.Status().Patch(ctx, own, locked(before)) })
}

func (a api) Relabel(ctx context.Context, before, after client.Object) error {
	// Without a UID in the base the patch names it, and the server refuses another object's.
	base := before.DeepCopyObject().(client.Object)
	base.SetUID("")
	return send(after, func(own client.Object) error { return a.client.Patch(ctx, own, client.MergeFrom(base)) })
}

func (a api) Resize(ctx context.Context, before, after *corev1.Pod) error {
	patch := client.StrategicMergeFrom(before, client.MergeFromWithOptimisticLock{})
	return send(after, func(own client.Object) error { return a.client.SubResource("resize").Patch(ctx, own, patch) })
}

func (a api) Delete(ctx context.Context, object client.Object, grace Grace) error {
	uid := object.GetUID()
	options := []client.DeleteOption{client.Preconditions{UID: &uid}}
	if grace == Immediate {
		options = append(options, client.GracePeriodSeconds(0))
	}
	return a.client.Delete(ctx, object.DeepCopyObject().(client.Object), options...)
}

func locked(before client.Object) client.Patch {
	return client.MergeFromWithOptions(before, client.MergeFromWithOptimisticLock{})
}

// send patches a copy, since the client decodes its reply into maps that after may share with the cache.
func send(after client.Object, patch func(own client.Object) error) error {
	own := after.DeepCopyObject().(client.Object)
	if err := patch(own); err != nil {
		return err
	}
	after.SetResourceVersion(own.GetResourceVersion())
	return nil
}

type reader struct{ from client.Reader }

func (r reader) Get(ctx context.Context, kind Kind, key types.NamespacedName) (client.Object, error) {
	object, _ := kind.New()
	if err := r.from.Get(ctx, key, object); err != nil {
		return nil, err
	}
	return object, nil
}

func (r reader) List(ctx context.Context, kind Kind, cluster types.NamespacedName) ([]client.Object, error) {
	_, list := kind.New()
	var options []client.ListOption
	if cluster.Name != "" {
		options = []client.ListOption{client.InNamespace(cluster.Namespace), ClusterSelector(cluster.Name)}
	}
	if err := r.from.List(ctx, list, options...); err != nil {
		return nil, fmt.Errorf("list %s objects: %w", kind, err)
	}
	objects := make([]client.Object, 0, meta.LenList(list))
	err := meta.EachListItem(list, func(item runtime.Object) error {
		objects = append(objects, item.(client.Object))
		return nil
	})
	slices.SortFunc(objects, func(a, b client.Object) int { return strings.Compare(a.GetName(), b.GetName()) })
	return objects, err
}
