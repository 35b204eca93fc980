package platform

import (
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/component-helpers/scheduling/corev1/nodeaffinity"
)

// placement holds what one pod asks of a Node, worked out once for all Nodes.
type placement struct {
	pod      *corev1.Pod
	affinity nodeaffinity.RequiredNodeAffinity
	spreads  []spread
	// shuns are the pod's own anti-affinity terms, and shunned those of other pods against it.
	shuns, shunned []repulsion
}

func newPlacement(pod *corev1.Pod, hosts []*host) *placement {
	p := &placement{pod: pod, affinity: nodeaffinity.GetRequiredNodeAffinity(pod)}
	for _, constraint := range pod.Spec.TopologySpreadConstraints {
		p.spreads = append(p.spreads, p.newSpread(constraint, hosts))
	}
	p.shuns, p.shunned = repulsions(pod, hosts)
	return p
}

// refusal returns why the pod cannot go to a Node, in the scheduler's words and order, or "".
func (p *placement) refusal(h *host) string {
	if h.node.Spec.Unschedulable && !tolerates(p.pod, cordonTaint) {
		return "node(s) were unschedulable"
	}
	if taint := p.barringTaint(h.node); taint != nil {
		return fmt.Sprintf("node(s) had untolerated taint {%s: %s}", taint.Key, taint.Value)
	}
	if !p.selects(h.node) {
		return "node(s) didn't match Pod's node affinity/selector"
	}
	if int64(len(h.pods)) >= h.node.Status.Allocatable.Pods().Value() {
		return "Too many pods"
	}
	for _, resource := range []corev1.ResourceName{corev1.ResourceCPU, corev1.ResourceMemory} {
		if p.overflows(h, resource) {
			return "Insufficient " + string(resource)
		}
	}
	for _, s := range p.spreads {
		if why := s.refusal(h.node); why != "" {
			return why
		}
	}
	bars := func(r repulsion) bool { return r.weight == 0 && r.covers(h.node) }
	if slices.ContainsFunc(p.shuns, bars) {
		return "node(s) didn't match pod anti-affinity rules"
	}
	if slices.ContainsFunc(p.shunned, bars) {
		return "node(s) didn't satisfy existing pods anti-affinity rules"
	}
	return ""
}

// selects treats a selector that does not parse as matching nothing, as the scheduler does.
func (p *placement) selects(node *corev1.Node) bool {
	matches, err := p.affinity.Match(node)
	return matches && err == nil
}

func (p *placement) barringTaint(node *corev1.Node) *corev1.Taint {
	for i, taint := range node.Spec.Taints {
		if taint.Effect != corev1.TaintEffectPreferNoSchedule && !tolerates(p.pod, taint) {
			return &node.Spec.Taints[i]
		}
	}
	return nil
}

func (p *placement) overflows(h *host, resource corev1.ResourceName) bool {
	total := requested(p.pod, resource)
	if total == 0 {
		return false
	}
	for _, pod := range h.pods {
		total += requested(pod, resource)
	}
	room := h.node.Status.Allocatable[resource]
	return total > room.MilliValue()
}

func requested(pod *corev1.Pod, resource corev1.ResourceName) (milli int64) {
	for i := range pod.Spec.Containers {
		amount := pod.Spec.Containers[i].Resources.Requests[resource]
		milli += amount.MilliValue()
	}
	return milli
}

func tolerates(pod *corev1.Pod, taint corev1.Taint) bool { return toleration(pod, taint) != nil }

func toleration(pod *corev1.Pod, taint corev1.Taint) *corev1.Toleration {
	for i, t := range pod.Spec.Tolerations {
		if (t.Effect == "" || t.Effect == taint.Effect) && (t.Key == "" || t.Key == taint.Key) &&
			(t.Operator == corev1.TolerationOpExists || t.Value == taint.Value) {
			return &pod.Spec.Tolerations[i]
		}
	}
	return nil
}

// best weighs the preferences as the default scheduler profile does. Ties go to the first Node by name.
func (p *placement) best(hosts []*host) *host {
	totals := make([]float64, len(hosts))
	scores := make([]float64, len(hosts))
	add := func(weight float64, score func(*host) float64) {
		for i, h := range hosts {
			scores[i] = score(h)
		}
		if low, high := slices.Min(scores), slices.Max(scores); high > low {
			for i, s := range scores {
				totals[i] += float64(weight * ((s - low) / (high - low)))
			}
		}
	}
	add(3, p.taintScore)
	add(2, p.nodeAffinityScore())
	add(2, p.repulsionScore)
	add(2, p.spreadScore)
	add(0.5, func(h *host) float64 { return -float64(len(h.pods)) })
	return hosts[slices.Index(totals, slices.Max(totals))]
}

func (p *placement) taintScore(h *host) (score float64) {
	for _, taint := range h.node.Spec.Taints {
		if !tolerates(p.pod, taint) {
			score--
		}
	}
	return score
}

func (p *placement) nodeAffinityScore() func(*host) float64 {
	if a := p.pod.Spec.Affinity; a != nil && a.NodeAffinity != nil {
		if terms, err := nodeaffinity.NewPreferredSchedulingTerms(a.NodeAffinity.PreferredDuringSchedulingIgnoredDuringExecution); err == nil {
			return func(h *host) float64 { return float64(terms.Score(h.node)) }
		}
	}
	return func(*host) float64 { return 0 }
}

func (p *placement) repulsionScore(h *host) (score float64) {
	for _, list := range [][]repulsion{p.shuns, p.shunned} {
		for _, r := range list {
			if r.covers(h.node) {
				score -= float64(r.weight)
			}
		}
	}
	return score
}

func (p *placement) spreadScore(h *host) (score float64) {
	for _, s := range p.spreads {
		if s.WhenUnsatisfiable == corev1.ScheduleAnyway {
			score -= float64(s.counts[h.node.Labels[s.TopologyKey]])
		}
	}
	return score
}
