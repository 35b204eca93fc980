package outage

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Admit does to one of the operator's writes what the API server and its webhooks would, under some faults.
func Admit(faults world.Faults, call world.Call) error {
	pod, isPod := call.Object.(*corev1.Pod)
	switch {
	case call.Verb == world.Resize && faults.Last(world.NoResize) != nil:
		return apierrors.NewNotFound(corev1.Resource("pods/resize"), pod.Name)
	case call.Verb == world.Create && isPod:
		if limits := faults.Last(world.LimitRange); limits != nil {
			defaultLimit(&world.ValkeyContainer(pod).Resources, limits.Bytes)
		}
		if faults.Last(world.Sidecar) != nil {
			platform.InjectSidecar(pod)
		}
	case (call.Verb == world.Create || call.Verb == world.Patch) && faults.Last(world.MutatingPolicy) != nil:
		mutate(call)
	}
	return nil
}

func defaultLimit(resources *corev1.ResourceRequirements, bytes int64) {
	if _, limited := resources.Limits[corev1.ResourceMemory]; limited {
		return
	}
	if resources.Limits == nil {
		resources.Limits, resources.Requests = corev1.ResourceList{}, corev1.ResourceList{}
	}
	limit := *resource.NewQuantity(bytes, resource.BinarySI)
	resources.Limits[corev1.ResourceMemory], resources.Requests[corev1.ResourceMemory] = limit, limit
}

func mutate(call world.Call) {
	switch object := call.Object.(type) {
	case *corev1.Service:
		if !slices.ContainsFunc(object.Spec.Ports, func(p corev1.ServicePort) bool { return p.Name == "policy" }) {
			object.Spec.Ports = append(object.Spec.Ports, corev1.ServicePort{Name: "policy", Port: 9000, Protocol: corev1.ProtocolTCP})
		}
		for i := range object.Spec.Ports {
			object.Spec.Ports[i].AppProtocol = new("redis")
		}
	case *corev1.ConfigMap:
		object.Data["policy"] = "added"
	case *policyv1.PodDisruptionBudget:
		object.Spec.UnhealthyPodEvictionPolicy = new(policyv1.IfHealthyBudget)
	}
}
