package observe

import (
	"cmp"
	"context"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

var noStatus corev1.ContainerStatus

// newMembers fills in what Kubernetes knows of each member.
func newMembers(ctx context.Context, objects *Objects, wish *model.Wish, hosts *hosts) ([]*model.Member, error) {
	members, storage := make([]*model.Member, len(objects.Nodes)), make([]model.Member, len(objects.Nodes))
	for i, node := range objects.Nodes {
		m := &storage[i]
		members[i] = m
		m.Name, m.Node = node.Name, node
		m.Serial, _ = strconv.ParseInt(node.Annotations[v1alpha1.AnnotationSerial], 10, 64)
		m.ID = admin.NodeID(node.Annotations[v1alpha1.AnnotationNodeID])
		m.Host, m.Zone = node.Annotations[v1alpha1.AnnotationHost], node.Labels[v1alpha1.LabelZone]
		address := node.Annotations[v1alpha1.AnnotationAddress]
		if pod := objects.Pods[node.Name]; pod != nil && isPodOf(pod, node) {
			m.Pod, m.Host, m.Terminating = pod, pod.Spec.NodeName, pod.DeletionTimestamp != nil
			m.Ready = podCondition(pod, corev1.PodReady).Status == corev1.ConditionTrue
			address = cmp.Or(pod.Status.PodIP, address)
		}
		if ip, err := netip.ParseAddr(address); err == nil {
			m.Addr = netip.AddrPortFrom(ip, admin.ClientPort)
		}
		if wish.Template != nil {
			m.Outdated = menu.Outdated(m.Template(), wish.Template)
		}
		takeLimit(m, wish)
		if node.DeletionTimestamp != nil {
			m.Evicted = "its ValkeyNode was deleted"
		}
		host, err := hosts.find(ctx, m.Host)
		if err != nil {
			return nil, err
		}
		if host != nil {
			m.Zone, m.Evicted = host.Labels[corev1.LabelTopologyZone], cmp.Or(m.Evicted, maintenance(host))
			m.HostSilent = !isReady(host)
		}
	}
	slices.SortFunc(members, func(a, b *model.Member) int {
		return cmp.Or(cmp.Compare(a.Node.Spec.ShardIndex, b.Node.Spec.ShardIndex), cmp.Compare(a.Serial, b.Serial), strings.Compare(a.Name, b.Name))
	})
	return members, nil
}

func isPodOf(pod *corev1.Pod, node *v1alpha1.ValkeyNode) bool {
	if uid := node.Annotations[v1alpha1.AnnotationPodUID]; uid != "" {
		return uid == string(pod.UID)
	}
	return metav1.IsControlledBy(pod, node)
}

func serverStatus(pod *corev1.Pod) *corev1.ContainerStatus {
	for i := range pod.Status.ContainerStatuses {
		if status := &pod.Status.ContainerStatuses[i]; status.Name == render.ContainerName {
			return status
		}
	}
	return &noStatus
}

// ending says how the server ended, or nothing if Kubernetes does not say that it has.
func ending(pod *corev1.Pod, server *corev1.ContainerStatus) string {
	if end := server.State.Terminated; end != nil {
		text := fmt.Sprintf("its server exited with code %d", end.ExitCode)
		if end.Reason == "OOMKilled" {
			text += " (OOMKilled)"
		}
		return text
	}
	if pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded {
		return "its pod has ended: " + cmp.Or(pod.Status.Message, pod.Status.Reason, string(pod.Status.Phase))
	}
	return ""
}

func startProblem(pod *corev1.Pod) string {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting == nil || waiting.Reason == "" || waiting.Reason == "ContainerCreating" || waiting.Reason == "PodInitializing" {
			continue
		}
		// The kubelet alternates between these two while a pull keeps failing.
		if waiting.Reason == "ErrImagePull" || waiting.Reason == "ImagePullBackOff" {
			return "image " + imageOf(pod, status.Name) + " will not pull (ErrImagePull)"
		}
		return "container " + status.Name + " cannot start: " + strings.TrimSpace(waiting.Reason+" "+waiting.Message)
	}
	return ""
}

func imageOf(pod *corev1.Pod, container string) string {
	for _, c := range slices.Concat(pod.Spec.InitContainers, pod.Spec.Containers) {
		if c.Name == container {
			return c.Image
		}
	}
	return "of " + container
}

func podCondition(pod *corev1.Pod, kind corev1.PodConditionType) *corev1.PodCondition {
	for i := range pod.Status.Conditions {
		if condition := &pod.Status.Conditions[i]; condition.Type == kind {
			return condition
		}
	}
	return &corev1.PodCondition{}
}
