package observe

import (
	"cmp"
	"context"
	"errors"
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

// judge sets a member's health, given why it did not answer, if it did not.
func judge(ctx context.Context, m *model.Member, silence error, hosts *hosts, s *model.Snapshot) error {
	if silence == nil {
		m.Health = model.Up
		// A server that outlives its pod is about to be killed.
		m.Terminating = m.Terminating || m.Pod == nil || ending(m.Pod, serverStatus(m.Pod)) != ""
		return nil
	}
	if m.Pod == nil {
		if m.Node.Annotations[v1alpha1.AnnotationPodUID] != "" {
			m.Health, m.Trouble = model.Dead, "its pod is gone"
		} else if attempt := model.FindTimer(s.Cluster, model.StartPodsTimer); attempt != nil {
			m.Trouble = attempt.Error
		}
		return nil
	}
	server := serverStatus(m.Pod)
	if m.Trouble = ending(m.Pod, server); m.Trouble != "" {
		m.Health = model.Dead
		return nil
	}
	if m.Host == "" {
		m.Health = model.Starting
		if scheduled := podCondition(m.Pod, corev1.PodScheduled); scheduled.Status == corev1.ConditionFalse {
			m.Unschedulable, m.Trouble = true, "its pod cannot be scheduled: "+cmp.Or(scheduled.Message, scheduled.Reason)
		}
		return nil
	}

	host, err := hosts.state(ctx, m.Host, s.Now)
	if err != nil {
		return err
	}
	m.HostSilent = host != hostAlive
	started := m.ID != "" || server.State.Running != nil
	switch {
	case host == hostGone:
		m.Health, m.Trouble = model.Dead, "its Node "+m.Host+" is gone"
	case m.HostSilent && started:
		m.Health, m.Trouble = model.Lost, "its Node "+m.Host+" is silent"
	case m.HostSilent:
		m.Health, m.Trouble = model.Starting, "its Node "+m.Host+" is silent"
	case !started:
		m.Health, m.Trouble = model.Starting, startProblem(m.Pod)
	case !server.Ready:
		m.Health, m.Trouble = model.Lost, "it is not ready, and "+describeSilence(silence)
	default:
		m.Health, m.Trouble = model.Unreachable, describeSilence(silence)
	}
	refusal, _ := errors.AsType[admin.Refusal](silence)
	m.LockedOut = m.Silent() && (errors.Is(silence, admin.ErrAuth) || strings.HasPrefix(string(refusal), "NOPERM"))
	return nil
}

// describeSilence is the same from pass to pass, which the error's own text may not be.
func describeSilence(err error) string {
	for _, cause := range []error{admin.ErrAuth, admin.ErrUntrusted, admin.ErrWrongNode} {
		if errors.Is(err, cause) {
			return cause.Error()
		}
	}
	if refusal, ok := errors.AsType[admin.Refusal](err); ok {
		return "it answers " + string(refusal)
	}
	return "it does not answer"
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
		if cause := fatalLines(end.Message); cause != "" {
			text += ": " + cause
		}
		return text
	}
	if pod.Status.Phase == corev1.PodFailed || pod.Status.Phase == corev1.PodSucceeded {
		return "its pod has ended: " + cmp.Or(pod.Status.Message, pod.Status.Reason, string(pod.Status.Phase))
	}
	return ""
}

// fatalLines picks the complaint about a setting out of the end of a server's log. The rest
// of a log is not for tenants to read.
func fatalLines(log string) string {
	_, complaint, found := strings.Cut(log, ">>>")
	if !found {
		return ""
	}
	words := strings.Fields(complaint)
	return strings.Join(words[:min(len(words), 40)], " ")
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
