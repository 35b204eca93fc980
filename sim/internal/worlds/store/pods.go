package store

import (
	"errors"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Evict deletes a pod if its disruption budget's status allows that, as the Eviction API does.
func (s *Store) Evict(pod *corev1.Pod) error {
	current, err := s.sameObject(kube.Pod, pod)
	if err != nil {
		return err
	}
	pod = current.(*corev1.Pod)
	if pod.Status.Phase == corev1.PodRunning && pod.DeletionTimestamp == nil {
		if err := s.chargeBudget(pod); err != nil {
			return err
		}
	}
	return s.Delete(pod, DeleteOptions{})
}

func (s *Store) chargeBudget(pod *corev1.Pod) error {
	var budget *policyv1.PodDisruptionBudget
	for _, object := range s.List(kube.Budget) {
		if b := object.(*policyv1.PodDisruptionBudget); b.Namespace == pod.Namespace && Selects(b.Spec.Selector, pod.Labels) {
			if budget != nil {
				return apierrors.NewInternalError(errors.New("this pod has more than one PodDisruptionBudget, which the eviction subresource does not support"))
			}
			budget = b
		}
	}
	if budget == nil {
		return nil
	}
	status := budget.Status
	if !Ready(pod) {
		policy := budget.Spec.UnhealthyPodEvictionPolicy
		if policy != nil && *policy == policyv1.AlwaysAllow || status.DesiredHealthy > 0 && status.CurrentHealthy >= status.DesiredHealthy {
			return nil
		}
	}
	if status.ObservedGeneration < budget.Generation || status.DisruptionsAllowed <= 0 {
		return apierrors.NewTooManyRequests("Cannot evict pod as it would violate the pod's disruption budget.", 0)
	}
	next := *budget
	next.Status.DisruptionsAllowed--
	next.Status.DisruptedPods = map[string]metav1.Time{pod.Name: s.timestamp(0)}
	maps.Copy(next.Status.DisruptedPods, status.DisruptedPods)
	s.commit(kube.Budget, budget, &next)
	return nil
}

// Finished says whether all of a pod's containers have ended for good.
func Finished(pod *corev1.Pod) bool {
	return pod.Status.Phase == corev1.PodSucceeded || pod.Status.Phase == corev1.PodFailed
}

// Ready says whether the pod's Ready condition is true.
func Ready(pod *corev1.Pod) bool {
	for i := range pod.Status.Conditions {
		if c := &pod.Status.Conditions[i]; c.Type == corev1.PodReady {
			return c.Status == corev1.ConditionTrue
		}
	}
	return false
}

// Selects matches labels without the parsing and validation that make apimachinery's selectors slow.
// A nil selector selects nothing.
func Selects(selector *metav1.LabelSelector, labels map[string]string) bool {
	if selector == nil {
		return false
	}
	for key, want := range selector.MatchLabels {
		if value, ok := labels[key]; !ok || value != want {
			return false
		}
	}
	for _, e := range selector.MatchExpressions {
		value, holds := labels[e.Key]
		if e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpNotIn {
			holds = holds && slices.Contains(e.Values, value)
		}
		if holds != (e.Operator == metav1.LabelSelectorOpIn || e.Operator == metav1.LabelSelectorOpExists) {
			return false
		}
	}
	return true
}
