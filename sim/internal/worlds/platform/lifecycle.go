package platform

import (
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// Kubernetes' defaults.
const (
	// nodeGracePeriod is how long a silent Node stays Ready.
	nodeGracePeriod = 40 * time.Second
	// defaultToleration is how long a pod stays on an unreachable Node, unless it says otherwise.
	defaultToleration = 5 * time.Minute
	// podQuarantine is how long the pods of a deleted Node are left.
	podQuarantine = 40 * time.Second
)

var cordonTaint = corev1.Taint{Key: corev1.TaintNodeUnschedulable, Effect: corev1.TaintEffectNoSchedule}

// syncNode is the kubelet's heartbeat, and the Node controller's answer to its silence.
func (p *Platform) syncNode(t task, now time.Time) error {
	name := t.key.Name
	m, node := p.machines[name], p.node(name)
	if node == nil {
		p.agenda.at(nodeTask(jobPodGC, name), now.Add(podQuarantine))
		return p.retire(m)
	}
	if m == nil {
		return nil
	}
	if up := m.state == NodeUp; up != m.beating {
		if err := p.api.Heartbeat(node, up); err != nil {
			return err
		}
		m.beating = up
	}

	// Each write wakes this task again, so one is enough for a run.
	ready := m.state == NodeUp || nodeReady(node) && !p.reached(t, m.silentSince.Add(nodeGracePeriod), now)
	next := *node
	if ready != nodeReady(node) {
		next.Status.Conditions = nodeReadiness(ready, now)
		return p.api.UpdateStatus(node, &next)
	}
	if next.Spec.Taints = wantedTaints(node, ready); !sameTaints(node.Spec.Taints, next.Spec.Taints) {
		return p.api.Update(node, &next)
	}
	evicts := slices.ContainsFunc(node.Spec.Taints, func(t corev1.Taint) bool { return t.Effect == corev1.TaintEffectNoExecute })
	if evicts && !m.evicts {
		m.taintedAt = now
	}
	if m.evicts = evicts; !evicts {
		return nil
	}
	var errs []error
	for pod := range p.pods {
		if pod.Spec.NodeName != name {
			continue
		}
		if !ready && store.Ready(pod) {
			unready := *pod
			unready.Status.Conditions = withCondition(pod.Status.Conditions, now, corev1.PodCondition{Type: corev1.PodReady, Status: corev1.ConditionFalse})
			errs = append(errs, p.api.UpdateStatus(pod, &unready))
		}
		if stay, limited := tolerance(pod, node); limited && pod.DeletionTimestamp == nil && p.reached(t, m.taintedAt.Add(stay), now) {
			errs = append(errs, p.remove(pod, store.DeleteOptions{}))
		}
	}
	return errors.Join(errs...)
}

// retire ends the machine of a deleted Node.
func (p *Platform) retire(m *machine) error {
	if m == nil {
		return nil
	}
	name := m.spec.Name
	err := p.setState(name, NodeGone)
	delete(p.machines, name)
	gone := &corev1.Node{}
	gone.Name = name
	return errors.Join(err, p.api.Heartbeat(gone, false))
}

// collectPods removes the pods of a Node that no longer exists.
func (p *Platform) collectPods(node string) error {
	if p.node(node) != nil {
		return nil
	}
	var errs []error
	for pod := range p.pods {
		if pod.Spec.NodeName != node {
			continue
		}
		if !store.Finished(pod) {
			failed := *pod
			failed.Status.Phase = corev1.PodFailed
			errs = append(errs, p.api.UpdateStatus(pod, &failed))
		}
		errs = append(errs, p.remove(pod, immediately))
	}
	return errors.Join(errs...)
}

// tolerance returns how long a pod may stay on a Node with NoExecute taints.
func tolerance(pod *corev1.Pod, node *corev1.Node) (stay time.Duration, limited bool) {
	for _, taint := range node.Spec.Taints {
		if taint.Effect != corev1.TaintEffectNoExecute {
			continue
		}
		var allowed time.Duration
		switch t := toleration(pod, taint); {
		case t != nil && t.TolerationSeconds == nil:
			continue
		case t != nil:
			allowed = time.Duration(*t.TolerationSeconds) * time.Second
		case taint.Key == corev1.TaintNodeUnreachable:
			allowed = defaultToleration
		}
		if !limited || allowed < stay {
			stay, limited = allowed, true
		}
	}
	return stay, limited
}

func wantedTaints(node *corev1.Node, ready bool) []corev1.Taint {
	taints := withoutTaints(node.Spec.Taints, corev1.TaintNodeUnschedulable, corev1.TaintNodeUnreachable, corev1.TaintNodeNotReady)
	if node.Spec.Unschedulable {
		taints = append(taints, cordonTaint)
	}
	if !ready {
		taints = append(taints,
			corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoSchedule},
			corev1.Taint{Key: corev1.TaintNodeUnreachable, Effect: corev1.TaintEffectNoExecute})
	}
	return taints
}

func sameTaints(a, b []corev1.Taint) bool {
	return len(a) == len(b) && !slices.ContainsFunc(a, func(t corev1.Taint) bool {
		return !slices.ContainsFunc(b, func(u corev1.Taint) bool { return t.MatchTaint(&u) })
	})
}

func nodeReady(node *corev1.Node) bool {
	return slices.ContainsFunc(node.Status.Conditions, func(c corev1.NodeCondition) bool {
		return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
	})
}

func nodeReadiness(ready bool, now time.Time) []corev1.NodeCondition {
	c := corev1.NodeCondition{
		Type: corev1.NodeReady, Status: corev1.ConditionTrue, Reason: "KubeletReady", Message: "kubelet is posting ready status",
		LastHeartbeatTime: stamp(now), LastTransitionTime: stamp(now),
	}
	if !ready {
		c.Status, c.Reason, c.Message = corev1.ConditionUnknown, "NodeStatusUnknown", "Kubelet stopped posting node status."
	}
	return []corev1.NodeCondition{c}
}
