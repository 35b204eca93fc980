package controlplane

import (
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// Fetch implements platform.API.
func (m *Mirror) Fetch(kind kube.Kind, key types.NamespacedName) (client.Object, error) {
	object := store.Empty(kind)
	if err := m.client.Get(m.ctx, key, object); err != nil {
		if apierrors.IsNotFound(err) {
			m.forget(kind, key)
		}
		return nil, err
	}
	object.SetManagedFields(nil)
	m.take(object)
	return object, nil
}

// Create implements platform.API.
func (m *Mirror) Create(object client.Object) error {
	// The client decodes its reply into maps that object may share with others.
	own := object.DeepCopyObject().(client.Object)
	if err := m.client.Create(m.ctx, own); err != nil {
		return err
	}
	own.SetManagedFields(nil)
	object.SetName(own.GetName())
	object.SetUID(own.GetUID())
	object.SetResourceVersion(own.GetResourceVersion())
	m.take(own)
	return nil
}

// Update implements platform.API.
func (m *Mirror) Update(before, after client.Object) error {
	return m.replace(before, after, func(own client.Object) error { return m.client.Update(m.ctx, own) })
}

// UpdateStatus implements platform.API.
func (m *Mirror) UpdateStatus(before, after client.Object) error {
	return m.replace(before, after, func(own client.Object) error { return m.client.Status().Update(m.ctx, own) })
}

// Finalize implements platform.API.
func (m *Mirror) Finalize(namespace *corev1.Namespace) error {
	after := *namespace
	after.Spec.Finalizers = nil
	return m.replace(namespace, &after, func(own client.Object) error { return m.client.SubResource("finalize").Update(m.ctx, own) })
}

func (m *Mirror) replace(before, after client.Object, send func(own client.Object) error) error {
	own := after.DeepCopyObject().(client.Object)
	own.SetResourceVersion(before.GetResourceVersion())
	if err := send(own); apierrors.IsConflict(err) {
		// The watch may be far behind, and the next try should not have to wait for it.
		_ = m.reread(before, nil) // the conflict is the error to report
		return err
	} else if err != nil {
		return err
	}
	if own.GetDeletionTimestamp() != nil {
		return m.reread(own, nil)
	}
	own.SetManagedFields(nil)
	m.take(own)
	return nil
}

// Delete implements platform.API.
func (m *Mirror) Delete(object client.Object, options store.DeleteOptions) error {
	sent := &client.DeleteOptions{GracePeriodSeconds: options.Grace, Preconditions: sameUID(object)}
	if options.Policy != "" {
		sent.PropagationPolicy = &options.Policy
	}
	return m.reread(object, m.client.Delete(m.ctx, object.DeepCopyObject().(client.Object), sent))
}

// Bind implements platform.API.
func (m *Mirror) Bind(pod *corev1.Pod, node string) error {
	binding := &corev1.Binding{
		ObjectMeta: metav1.ObjectMeta{Namespace: pod.Namespace, Name: pod.Name, UID: pod.UID},
		Target:     corev1.ObjectReference{Kind: string(kube.Node), Name: node},
	}
	return m.reread(pod, m.client.SubResource("binding").Create(m.ctx, pod.DeepCopy(), binding))
}

// Evict implements platform.API.
func (m *Mirror) Evict(pod *corev1.Pod) error {
	eviction := &policyv1.Eviction{DeleteOptions: &metav1.DeleteOptions{Preconditions: sameUID(pod)}}
	return m.reread(pod, m.client.SubResource("eviction").Create(m.ctx, pod.DeepCopy(), eviction))
}

// reread learns the outcome of a write whose reply does not tell it.
func (m *Mirror) reread(object client.Object, err error) error {
	if err != nil {
		return err
	}
	_, err = m.Fetch(store.KindOf(object), store.Key(object))
	return client.IgnoreNotFound(err)
}

func sameUID(object client.Object) *metav1.Preconditions {
	if object.GetUID() == "" {
		return nil
	}
	return metav1.NewUIDPreconditions(string(object.GetUID()))
}
