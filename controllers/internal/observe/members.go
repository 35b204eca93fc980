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
func newMembers(ctx context.Context, objects *Objects, wish *model.Wish, hosts *hosts, known *dossiers) ([]*model.Member, error) {
	known.trim(len(objects.Nodes))
	members, storage := make([]*model.Member, len(objects.Nodes)), make([]model.Member, len(objects.Nodes))
	for i, node := range objects.Nodes {
		m := &storage[i]
		members[i] = m
		m.Name, m.Node = node.Name, node
		known.fillIn(m, objects.Pods[node.Name], wish)
		if node.DeletionTimestamp != nil {
			m.Displacement.Cause = model.RecordDeleted
		}
		host, err := hosts.of(ctx, m)
		if err != nil {
			return nil, err
		}
		if host != nil {
			m.Zone, m.Displacement = host.Labels[corev1.LabelTopologyZone], cmp.Or(m.Displacement, maintenance(host))
			m.HostSilent = !isReady(host)
		}
	}
	slices.SortFunc(members, func(a, b *model.Member) int {
		return cmp.Or(cmp.Compare(a.Node.Spec.ShardIndex, b.Node.Spec.ShardIndex), cmp.Compare(a.Serial, b.Serial), strings.Compare(a.Name, b.Name))
	})
	return members, nil
}

// readObjects fills in all that follows from the member's record, the pod of its name, which may be nil, and the wish.
func readObjects(m *model.Member, pod *corev1.Pod, wish *model.Wish) {
	node := m.Node
	m.Stage, m.Live = model.StageOf(node, false), model.NewLive(node)
	m.Serial, _ = strconv.ParseInt(node.Annotations[v1alpha1.AnnotationSerial], 10, 64)
	m.ID = admin.NodeID(node.Annotations[v1alpha1.AnnotationNodeID])
	m.Host, m.Zone = node.Annotations[v1alpha1.AnnotationHost], node.Labels[v1alpha1.LabelZone]
	address := node.Annotations[v1alpha1.AnnotationAddress]
	if pod != nil && isPodOf(pod, node) {
		m.Pod, m.Host, m.Stage = pod, pod.Spec.NodeName, model.StageOf(node, pod.DeletionTimestamp != nil)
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

// ended reports whether Kubernetes says that the pod's server has ended.
func ended(pod *corev1.Pod) bool {
	return serverStatus(pod).State.Terminated != nil || pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded
}

func describeEnd(pod *corev1.Pod) string {
	if end := serverStatus(pod).State.Terminated; end != nil {
		text := fmt.Sprintf("its server exited with code %d", end.ExitCode)
		if end.Reason == "OOMKilled" {
			text += " (OOMKilled)"
		}
		return text
	}
	return "its pod has ended: " + cmp.Or(pod.Status.Message, pod.Status.Reason, string(pod.Status.Phase))
}

func startProblem(pod *corev1.Pod) model.Trouble {
	for _, status := range slices.Concat(pod.Status.InitContainerStatuses, pod.Status.ContainerStatuses) {
		waiting := status.State.Waiting
		if waiting == nil || waiting.Reason == "" || waiting.Reason == "ContainerCreating" || waiting.Reason == "PodInitializing" {
			continue
		}
		// The kubelet alternates between these two while a pull keeps failing.
		if waiting.Reason == "ErrImagePull" || waiting.Reason == "ImagePullBackOff" {
			return model.Trouble{Cause: model.CannotStart, Detail: "image " + imageOf(pod, status.Name) + " will not pull (ErrImagePull)"}
		}
		return model.Trouble{Cause: model.CannotStart, Detail: "container " + status.Name + " cannot start: " + strings.TrimSpace(waiting.Reason+" "+waiting.Message)}
	}
	return model.Trouble{}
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
