package platform

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

const sidecarName = "mesh-proxy"

// InjectSidecar adds a container in front of the others, as a service mesh's webhook does.
func InjectSidecar(pod *corev1.Pod) {
	sidecar := corev1.Container{
		Name: sidecarName, Image: "mesh/proxy:1",
		SecurityContext: &corev1.SecurityContext{
			AllowPrivilegeEscalation: new(false),
			RunAsNonRoot:             new(true),
			Capabilities:             &corev1.Capabilities{Drop: []corev1.Capability{"ALL"}},
			SeccompProfile:           &corev1.SeccompProfile{Type: corev1.SeccompProfileTypeRuntimeDefault},
		},
	}
	pod.Spec.Containers = append([]corev1.Container{sidecar}, pod.Spec.Containers...)
}

// HasSidecar reports whether InjectSidecar has been at the pod.
func HasSidecar(pod *corev1.Pod) bool { return pod.Spec.Containers[0].Name == sidecarName }

// EndSidecar ends the injected container of a running pod. Nothing restarts it.
func (p *Platform) EndSidecar(key types.NamespacedName) {
	if w := p.workerOf(key); w != nil && HasSidecar(w.pod) {
		w.sidecarEnded = true
		p.agenda.soon(w.task)
	}
}
