package cached

import (
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Stripped are the kinds of which Strip drops fields.
var Stripped = []kube.Kind{kube.Pod, kube.Node}

// Strip returns the object as the cache keeps it. It never changes its argument, with which the
// result may share memory.
func Strip(object client.Object) client.Object {
	switch object := object.(type) {
	case *corev1.Pod:
		return stripPod(object)
	case *corev1.Node:
		return stripNode(object)
	}
	return object
}

func stripPod(whole *corev1.Pod) *corev1.Pod {
	pod := *whole
	pod.Spec = corev1.PodSpec{
		NodeName:       whole.Spec.NodeName,
		InitContainers: each(whole.Spec.InitContainers, stripContainer),
		Containers:     each(whole.Spec.Containers, stripContainer),
	}
	pod.Status.ContainerStatuses = each(whole.Status.ContainerStatuses, stripContainerStatus)
	return &pod
}

func stripContainer(c *corev1.Container) corev1.Container {
	return corev1.Container{Name: c.Name, Image: c.Image, Resources: corev1.ResourceRequirements{Limits: c.Resources.Limits}}
}

func stripContainerStatus(whole *corev1.ContainerStatus) corev1.ContainerStatus {
	status := corev1.ContainerStatus{Name: whole.Name, State: whole.State, Ready: whole.Ready}
	if whole.Resources != nil {
		status.Resources = &corev1.ResourceRequirements{Limits: whole.Resources.Limits}
	}
	return status
}

func stripNode(node *corev1.Node) *corev1.Node {
	var ready []corev1.NodeCondition
	for _, condition := range node.Status.Conditions {
		if condition.Type == corev1.NodeReady {
			ready = append(ready, corev1.NodeCondition{Type: condition.Type, Status: condition.Status})
		}
	}
	return &corev1.Node{
		ObjectMeta: metav1.ObjectMeta{Name: node.Name, UID: node.UID, ResourceVersion: node.ResourceVersion, Labels: node.Labels},
		Spec:       corev1.NodeSpec{Unschedulable: node.Spec.Unschedulable, Taints: node.Spec.Taints},
		Status:     corev1.NodeStatus{Conditions: ready},
	}
}

func each[T any](whole []T, strip func(*T) T) []T {
	if len(whole) == 0 {
		return nil
	}
	stripped := make([]T, len(whole))
	for i := range whole {
		stripped[i] = strip(&whole[i])
	}
	return stripped
}
