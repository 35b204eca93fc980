package platform

import (
	"maps"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// drainPeriod is how often kubectl drain tries a refused eviction again.
const drainPeriod = 5 * time.Second

// Drain cordons a Node and evicts its pods, as kubectl drain does.
func (p *Platform) Drain(name string) error {
	m := p.machines[name]
	if m == nil {
		return unknownNode(name)
	}
	if err := p.Cordon(name, true); err != nil {
		return err
	}
	m.draining = true
	p.agenda.soon(nodeTask(jobDrain, name))
	return nil
}

// Draining says whether a drain still waits for pods to leave the Node.
func (p *Platform) Draining(name string) bool {
	m := p.machines[name]
	return m != nil && m.draining
}

func (p *Platform) drain(t task, now time.Time) error {
	name := t.key.Name
	if !p.Draining(name) {
		return nil
	}
	if node := p.node(name); node == nil || !node.Spec.Unschedulable {
		p.machines[name].draining = false
		return nil
	}
	remaining := false
	for pod := range p.pods {
		if pod.Spec.NodeName != name {
			continue
		}
		remaining = true
		if pod.DeletionTimestamp == nil {
			if err := p.api.Evict(pod); err != nil && !apierrors.IsTooManyRequests(err) {
				return err
			}
		}
	}
	if p.machines[name].draining = remaining; remaining {
		p.agenda.at(t, now.Add(drainPeriod))
	}
	return nil
}

func healthy(pod *corev1.Pod) bool { return pod.DeletionTimestamp == nil && store.Ready(pod) }

func (p *Platform) wakeBudgets(before, after *corev1.Pod) {
	if before != nil && after != nil && healthy(before) == healthy(after) &&
		(before.DeletionTimestamp == nil) == (after.DeletionTimestamp == nil) && maps.Equal(before.Labels, after.Labels) {
		return
	}
	for _, object := range p.api.List(kube.Budget) {
		if budget := object.(*policyv1.PodDisruptionBudget); covers(budget, before) || covers(budget, after) {
			p.agenda.soon(task{job: jobBudget, kind: kube.Budget, key: store.Key(budget)})
		}
	}
}

func covers(budget *policyv1.PodDisruptionBudget, pod *corev1.Pod) bool {
	return pod != nil && pod.Namespace == budget.Namespace && store.Selects(budget.Spec.Selector, pod.Labels)
}

// syncBudget keeps the status that the Eviction API decides by. Bare pods have no scale to take
// a share of, so a budget without an integer minAvailable allows nothing.
func (p *Platform) syncBudget(key types.NamespacedName) error {
	budget := get[*policyv1.PodDisruptionBudget](p.api, key)
	if budget == nil {
		return nil
	}
	status := policyv1.PodDisruptionBudgetStatus{ObservedGeneration: budget.Generation, Conditions: budget.Status.Conditions}
	for pod := range p.pods {
		if !covers(budget, pod) {
			continue
		}
		status.ExpectedPods++
		if at, evicted := budget.Status.DisruptedPods[pod.Name]; evicted && pod.DeletionTimestamp == nil {
			if status.DisruptedPods == nil {
				status.DisruptedPods = map[string]metav1.Time{}
			}
			status.DisruptedPods[pod.Name] = at
		} else if healthy(pod) {
			status.CurrentHealthy++
		}
	}
	if least := budget.Spec.MinAvailable; least != nil && least.Type == intstr.Int {
		status.DesiredHealthy = least.IntVal
		status.DisruptionsAllowed = max(0, status.CurrentHealthy-status.DesiredHealthy)
	}
	if was := budget.Status; was.ObservedGeneration == status.ObservedGeneration && was.ExpectedPods == status.ExpectedPods &&
		was.CurrentHealthy == status.CurrentHealthy && was.DisruptionsAllowed == status.DisruptionsAllowed && len(was.DisruptedPods) == len(status.DisruptedPods) {
		return nil
	}
	next := *budget
	next.Status = status
	return p.api.UpdateStatus(budget, &next)
}
