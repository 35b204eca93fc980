package platform

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// summary is all that a pod's reported status depends on.
type summary struct {
	addressed, started, ready, exited, finished bool
	sidecarEnded                                bool
	limit                                       int64
	waiting                                     corev1.ContainerStateWaiting
}

func (w *worker) summary(now time.Time) summary {
	exited := w.exit != nil && !now.Before(w.noticeAt)
	return summary{
		addressed: w.address.IsValid(), started: !w.started.IsZero(), ready: w.prober.ready && !exited,
		exited: exited, finished: w.finished, waiting: w.waiting, sidecarEnded: w.sidecarEnded, limit: w.limit.Value(),
	}
}

func (s summary) podReady() bool { return s.ready && !s.sidecarEnded }

// report writes the pod's status if it has changed, and removes a deleted pod that has stopped.
func (p *Platform) report(w *worker, now time.Time) error {
	// The Node controller writes the Ready condition too, and a kubelet puts that right.
	if s := w.summary(now); s != w.reported || s.podReady() != store.Ready(w.pod) {
		next := *w.pod
		next.Status = w.status(s, now)
		if err := p.api.UpdateStatus(w.pod, &next); err != nil {
			return err
		}
		w.reported = s
	}
	if grace := w.pod.DeletionGracePeriodSeconds; w.finished && grace != nil && *grace > 0 {
		return p.remove(w.pod, immediately)
	}
	return nil
}

func (w *worker) status(s summary, now time.Time) corev1.PodStatus {
	status := corev1.PodStatus{Phase: corev1.PodPending, QOSClass: w.pod.Status.QOSClass, StartTime: new(stamp(w.admitted))}
	switch {
	case s.finished && w.exit.Code == 0:
		status.Phase = corev1.PodSucceeded
	case s.finished:
		status.Phase = corev1.PodFailed
	case s.started:
		status.Phase = corev1.PodRunning
	}
	if s.addressed {
		status.PodIP = w.address.String()
		status.PodIPs = []corev1.PodIP{{IP: status.PodIP}}
	}

	readiness := corev1.PodCondition{Status: corev1.ConditionTrue}
	if s.finished {
		readiness = corev1.PodCondition{Status: corev1.ConditionFalse, Reason: "PodCompleted"}
	} else if !s.podReady() {
		readiness = corev1.PodCondition{Status: corev1.ConditionFalse, Reason: "ContainersNotReady", Message: "some containers are not ready"}
	}
	containersReady, ready := readiness, readiness
	containersReady.Type, ready.Type = corev1.ContainersReady, corev1.PodReady
	status.Conditions = withCondition(w.pod.Status.Conditions, now,
		corev1.PodCondition{Type: corev1.PodScheduled, Status: corev1.ConditionTrue}, containersReady, ready)

	main := w.container()
	for i := range w.pod.Spec.Containers {
		container := &w.pod.Spec.Containers[i]
		status.ContainerStatuses = append(status.ContainerStatuses, w.containerStatus(container, container == main, s))
	}
	return status
}

func (w *worker) containerStatus(container *corev1.Container, main bool, s summary) corev1.ContainerStatus {
	status := corev1.ContainerStatus{Name: container.Name, Image: container.Image, Started: new(false)}
	switch {
	case main && s.exited:
		status.State.Terminated = &corev1.ContainerStateTerminated{
			ExitCode: w.exit.Code, Reason: w.exit.Reason, Message: w.exit.Message, StartedAt: stamp(w.started), FinishedAt: stamp(w.ended),
		}
	case s.finished:
		status.State.Terminated = &corev1.ContainerStateTerminated{Reason: "Completed", StartedAt: stamp(w.started), FinishedAt: stamp(w.ended)}
	case !main && s.sidecarEnded:
		status.State.Terminated = &corev1.ContainerStateTerminated{ExitCode: 137, Reason: "Error", StartedAt: stamp(w.started)}
	case s.started:
		if main && s.limit > 0 {
			status.Resources = &corev1.ResourceRequirements{Limits: corev1.ResourceList{corev1.ResourceMemory: w.limit}}
		}
		status.State.Running = &corev1.ContainerStateRunning{StartedAt: stamp(w.started)}
		status.Started, status.Ready = new(true), s.ready || !main
	case main:
		status.State.Waiting = new(s.waiting)
	default:
		status.State.Waiting = new(creating)
	}
	return status
}

// withCondition returns a copy of conditions with some of them set.
func withCondition(conditions []corev1.PodCondition, now time.Time, set ...corev1.PodCondition) []corev1.PodCondition {
	conditions = append(make([]corev1.PodCondition, 0, len(conditions)+len(set)), conditions...)
	for _, c := range set {
		c.LastTransitionTime = stamp(now)
		i := slices.IndexFunc(conditions, func(old corev1.PodCondition) bool { return old.Type == c.Type })
		if i < 0 {
			conditions = append(conditions, c)
			continue
		}
		if conditions[i].Status == c.Status {
			c.LastTransitionTime = conditions[i].LastTransitionTime
		}
		conditions[i] = c
	}
	return conditions
}

func stamp(t time.Time) metav1.Time { return metav1.NewTime(t.Truncate(time.Second)) }
