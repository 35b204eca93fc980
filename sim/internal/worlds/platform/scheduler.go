package platform

import (
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

func (p *Platform) wakeScheduler(before, after *corev1.Pod) {
	switch {
	case before == nil:
		p.scheduleLater(after)
	case after == nil || store.Finished(after) != store.Finished(before) ||
		(after.DeletionTimestamp == nil) != (before.DeletionTimestamp == nil) || after.Spec.NodeName != before.Spec.NodeName:
		p.retryUnscheduled()
	}
}

func (p *Platform) retryUnscheduled() {
	for pod := range p.pods {
		p.scheduleLater(pod)
	}
}

func (p *Platform) scheduleLater(pod *corev1.Pod) {
	if pod.Spec.NodeName == "" {
		t := task{job: jobSchedule, kind: kube.Pod, key: store.Key(pod)}
		p.agenda.at(t, p.config.Now().Add(p.jitter(p.config.Timing.Schedule)))
	}
}

// schedule binds a pod to the best Node that fits, or says in its status why none does.
func (p *Platform) schedule(key types.NamespacedName, now time.Time) error {
	pod := get[*corev1.Pod](p.api, key)
	if pod == nil || pod.Spec.NodeName != "" || pod.DeletionTimestamp != nil {
		return nil
	}
	hosts := p.hosts()
	place := newPlacement(pod, hosts)
	var fitting []*host
	refusals := map[string]int{}
	for _, h := range hosts {
		if why := place.refusal(h); why != "" {
			refusals[why]++
		} else {
			fitting = append(fitting, h)
		}
	}
	if len(fitting) > 0 {
		return p.api.Bind(pod, place.best(fitting).node.Name)
	}
	next := *pod
	next.Status.Conditions = withCondition(pod.Status.Conditions, now, corev1.PodCondition{
		Type: corev1.PodScheduled, Status: corev1.ConditionFalse,
		Reason: corev1.PodReasonUnschedulable, Message: unschedulable(len(hosts), refusals),
	})
	return p.api.UpdateStatus(pod, &next)
}

// host is a Node with the pods that take room on it.
type host struct {
	node *corev1.Node
	pods []*corev1.Pod
}

func (p *Platform) hosts() []*host {
	nodes := p.api.List(kube.Node)
	hosts := make([]*host, len(nodes))
	byName := make(map[string]*host, len(nodes))
	for i, node := range nodes {
		hosts[i] = &host{node: node.(*corev1.Node)}
		byName[node.GetName()] = hosts[i]
	}
	for pod := range p.pods {
		if h := byName[pod.Spec.NodeName]; h != nil && !store.Finished(pod) {
			h.pods = append(h.pods, pod)
		}
	}
	return hosts
}

func unschedulable(nodes int, refusals map[string]int) string {
	if nodes == 0 {
		return "no nodes available to schedule pods"
	}
	parts := make([]string, 0, len(refusals))
	for why, count := range refusals {
		parts = append(parts, fmt.Sprintf("%d %s", count, why))
	}
	slices.Sort(parts)
	return fmt.Sprintf("0/%d nodes are available: %s.", nodes, strings.Join(parts, ", "))
}
