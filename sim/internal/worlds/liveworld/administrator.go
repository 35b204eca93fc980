package liveworld

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/controlplane"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// administrator implements world.Kube. The client decodes replies into what it sends, so it is given copies.
type administrator struct {
	kube.Reader
	plane *controlplane.Plane
}

func newAdministrator(plane *controlplane.Plane) administrator {
	return administrator{kube.New(plane.Client, plane.Client).Live(), plane}
}

func (a administrator) Get(ctx context.Context, kind kube.Kind, key types.NamespacedName) (client.Object, error) {
	object := store.Empty(kind)
	if err := a.plane.Client.Get(ctx, key, object); err != nil {
		return nil, err
	}
	return object, nil
}

func (a administrator) Create(ctx context.Context, object client.Object) error {
	err := a.plane.Client.Create(ctx, clone(object))
	if !apierrors.IsNotFound(err) || object.GetNamespace() == "" {
		return err
	}
	if err := a.plane.EnsureNamespace(ctx, object.GetNamespace()); err != nil {
		return err
	}
	return a.plane.Client.Create(ctx, clone(object))
}

func (a administrator) Update(ctx context.Context, object client.Object) error {
	return a.plane.Client.Update(ctx, clone(object))
}

func (a administrator) UpdateStatus(ctx context.Context, object client.Object) error {
	return a.plane.Client.Status().Update(ctx, clone(object))
}

func (a administrator) Delete(ctx context.Context, object client.Object, options ...client.DeleteOption) error {
	return a.plane.Client.Delete(ctx, clone(object), options...)
}

func (a administrator) Evict(ctx context.Context, key types.NamespacedName) error {
	pod := &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: key.Namespace, Name: key.Name}}
	return a.plane.Client.SubResource("eviction").Create(ctx, pod, &policyv1.Eviction{})
}

func clone(object client.Object) client.Object { return object.DeepCopyObject().(client.Object) }
