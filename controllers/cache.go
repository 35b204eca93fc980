package controllers

import (
	"context"
	"errors"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/labels"
	"sigs.k8s.io/controller-runtime/pkg/cache"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

const (
	byCluster = "cluster"
	byHost    = "host"
)

// cacheOptions keep the cache to what the operator owns and reads, however crowded Kubernetes is.
func cacheOptions() cache.Options {
	own := labels.SelectorFromSet(labels.Set{v1alpha1.LabelManagedBy: v1alpha1.ManagerName})
	return cache.Options{
		DefaultTransform:             cache.TransformStripManagedFields(),
		DefaultUnsafeDisableDeepCopy: new(true),
		ReaderFailOnMissingInformer:  true,
		ByObject: map[client.Object]cache.ByObject{
			&corev1.Pod{}:                   {Label: own, Transform: transform(stripPod)},
			&corev1.Service{}:               {Label: own},
			&corev1.ConfigMap{}:             {Label: own},
			&corev1.Secret{}:                {Label: own},
			&policyv1.PodDisruptionBudget{}: {Label: own},
			&corev1.Node{}:                  {Transform: transform(stripNode)},
		},
	}
}

func transform[T client.Object](strip func(T)) func(any) (any, error) {
	return func(cached any) (any, error) {
		if object, ok := cached.(T); ok {
			object.SetManagedFields(nil)
			strip(object)
		}
		return cached, nil
	}
}

func stripPod(pod *corev1.Pod) {
	images := func(containers []corev1.Container) []corev1.Container {
		for i, c := range containers {
			containers[i] = corev1.Container{Name: c.Name, Image: c.Image, Resources: corev1.ResourceRequirements{Limits: c.Resources.Limits}}
		}
		return containers
	}
	pod.Spec = corev1.PodSpec{NodeName: pod.Spec.NodeName, InitContainers: images(pod.Spec.InitContainers), Containers: images(pod.Spec.Containers)}
	for i := range pod.Status.ContainerStatuses {
		status := &pod.Status.ContainerStatuses[i]
		*status = corev1.ContainerStatus{Name: status.Name, State: status.State, Ready: status.Ready, Resources: status.Resources}
		if status.Resources != nil {
			status.Resources = &corev1.ResourceRequirements{Limits: status.Resources.Limits}
		}
	}
}

func stripNode(node *corev1.Node) {
	var ready []corev1.NodeCondition
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			ready = append(ready, corev1.NodeCondition{Type: condition.Type, Status: condition.Status})
		}
	}
	*node = corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: node.Name, UID: node.UID, ResourceVersion: node.ResourceVersion, Labels: node.Labels},
		Spec:       corev1.NodeSpec{Unschedulable: node.Spec.Unschedulable, Taints: node.Spec.Taints},
		Status:     corev1.NodeStatus{Conditions: ready},
	}
}

func indexCache(ctx context.Context, indexer client.FieldIndexer) error {
	err := indexer.IndexField(ctx, &corev1.Pod{}, byHost, func(pod client.Object) []string {
		return []string{pod.(*corev1.Pod).Spec.NodeName}
	})
	for _, kind := range []client.Object{&v1alpha1.ValkeyNode{}, &corev1.Pod{}, &corev1.ConfigMap{}, &policyv1.PodDisruptionBudget{}} {
		err = errors.Join(err, indexer.IndexField(ctx, kind, byCluster, func(object client.Object) []string {
			return []string{clusterOf(object)}
		}))
	}
	return err
}

// clusterOf names the cluster that an object is part of.
func clusterOf(object client.Object) string {
	if node, ok := object.(*v1alpha1.ValkeyNode); ok {
		return node.Spec.ClusterName
	}
	return object.GetLabels()[v1alpha1.LabelInstance]
}

// indexedCache finds a cluster's objects by index. By label it would scan their whole namespace.
type indexedCache struct{ client.Reader }

func (c indexedCache) List(ctx context.Context, list client.ObjectList, options ...client.ListOption) error {
	for i, option := range options {
		if selector, ok := option.(client.MatchingLabels); ok {
			options[i] = client.MatchingFields{byCluster: selector[v1alpha1.LabelInstance]}
		}
	}
	return c.Reader.List(ctx, list, options...)
}
