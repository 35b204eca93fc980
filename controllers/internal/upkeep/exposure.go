package upkeep

import (
	"context"
	"fmt"
	"maps"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/owned"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// exposure keeps the Service with the members' ports, and where each of them leads. Closing it is
// an action, since the members must have stopped announcing it.
func (k *keeper) exposure() {
	e := k.Exposure
	// The condition comes first: it is what has later passes look for the Service, whatever the spec then says.
	if e == nil || e.Service == nil && (e.Spec == nil || meta.FindStatusCondition(k.Cluster.Status.Conditions, v1alpha1.ConditionExposed) == nil) {
		return
	}
	// Members that have yet to be taken back are still reached at their ports.
	if k.Incomplete() {
		return
	}
	if e.Spec != nil {
		service := func() *corev1.Service { return render.PortsService(k.Cluster, e.Balanced, e.Ports) }
		keepFrom(k, fmt.Sprint(k.Cluster.Generation, e.Balanced, e.Ports), e.Service, k.Cluster, service, mendPortsService)
	}
	if e.Service == nil || !e.ClusterIP().IsValid() {
		return
	}
	family := discoveryv1.AddressTypeIPv6
	if e.ClusterIP().Is4() {
		family = discoveryv1.AddressTypeIPv4
	}
	routes, unclaimed := e.Routes(k.Snapshot), maps.Clone(e.Slices)
	for _, port := range e.Ports {
		var to render.Backend
		var inputs string
		if m := routes[port]; m != nil {
			to, inputs = render.Backend{Addr: m.Addr.Addr(), Pod: m.Pod}, m.Name
		}
		for _, guide := range e.Guides(k.Snapshot, port, routes[port]) {
			to.Guides, inputs = append(to.Guides, guide.Name), inputs+","+guide.Name
		}
		name := render.SliceName(k.Cluster.Name, port)
		keepFrom(k, inputs, e.Slices[name], k.Cluster, func() *discoveryv1.EndpointSlice { return render.Slice(k.Cluster, port, family, to) }, mendSlice)
		delete(unclaimed, name)
	}
	for _, name := range slices.Sorted(maps.Keys(unclaimed)) {
		k.due.Objects = append(k.due.Objects, func(ctx context.Context, api kube.API) error {
			return client.IgnoreNotFound(api.Delete(ctx, unclaimed[name], kube.Graceful))
		})
	}
}

func mendPortsService(into, want *corev1.Service) bool {
	before := into.DeepCopy()
	for key := range strings.SplitSeq(into.Annotations[v1alpha1.AnnotationExposeKeys], ",") {
		delete(into.Annotations, key)
	}
	delete(into.Annotations, v1alpha1.AnnotationExposeKeys)
	if into.Annotations == nil {
		into.Annotations = want.Annotations
	} else {
		maps.Copy(into.Annotations, want.Annotations)
	}

	spec := &into.Spec
	if spec.Type != corev1.ServiceTypeLoadBalancer {
		spec.Type = want.Spec.Type
	}
	ports := slices.Clone(want.Spec.Ports)
	for _, port := range spec.Ports {
		i := slices.IndexFunc(ports, func(p corev1.ServicePort) bool {
			return p.Name == port.Name || p.Port == port.Port && p.Protocol == port.Protocol
		})
		switch {
		case i >= 0:
			ports[i].NodePort = port.NodePort
		case !render.IsMemberPort(port):
			ports = append(ports, port)
		}
	}
	if spec.Ports = ports; spec.Type == corev1.ServiceTypeClusterIP {
		render.KeepInside(into)
	}
	spec.Selector, _ = owned.Overlay(spec.Selector, want.Spec.Selector)
	spec.PublishNotReadyAddresses = false
	return !equality.Semantic.DeepEqual(before, into)
}

// routesRemembered is more than a port is likely to have within the time that routes lag.
const routesRemembered = 4

func mendSlice(into, want *discoveryv1.EndpointSlice) bool {
	changed := !equality.Semantic.DeepEqual(into.Endpoints, want.Endpoints) || !equality.Semantic.DeepEqual(into.Ports, want.Ports)
	if was := model.Destination(into); was != "" && was != model.Destination(want) {
		earlier := append([]string{was}, strings.Fields(into.Annotations[v1alpha1.AnnotationLedTo])...)
		metav1.SetMetaDataAnnotation(&into.ObjectMeta, v1alpha1.AnnotationLedTo, strings.Join(earlier[:min(len(earlier), routesRemembered)], " "))
	}
	into.Endpoints, into.Ports = want.Endpoints, want.Ports
	if guides := want.Annotations[v1alpha1.AnnotationGuides]; into.Annotations[v1alpha1.AnnotationGuides] != guides {
		metav1.SetMetaDataAnnotation(&into.ObjectMeta, v1alpha1.AnnotationGuides, guides)
		changed = true
	}
	return changed
}
