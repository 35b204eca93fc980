package platform

import (
	"math"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// spread is a topology spread constraint with the matching pods in each of its domains.
type spread struct {
	corev1.TopologySpreadConstraint
	counts map[string]int32
	// fewest is the count that skew is measured from, and self is 1 if the pod counts too.
	fewest, self int32
}

func (p *placement) newSpread(constraint corev1.TopologySpreadConstraint, hosts []*host) spread {
	s := spread{TopologySpreadConstraint: constraint, counts: map[string]int32{}, fewest: math.MaxInt32}
	honoursAffinity := s.NodeAffinityPolicy == nil || *s.NodeAffinityPolicy == corev1.NodeInclusionPolicyHonor
	honoursTaints := s.NodeTaintsPolicy != nil && *s.NodeTaintsPolicy == corev1.NodeInclusionPolicyHonor
	for _, h := range hosts {
		domain, ok := h.node.Labels[s.TopologyKey]
		if !ok || honoursAffinity && !p.selects(h.node) || honoursTaints && p.barringTaint(h.node) != nil {
			continue
		}
		count := s.counts[domain]
		for _, other := range h.pods {
			if other.DeletionTimestamp == nil && other.Namespace == p.pod.Namespace && selectsPeer(s.LabelSelector, s.MatchLabelKeys, p.pod, other) {
				count++
			}
		}
		s.counts[domain] = count
	}
	for _, count := range s.counts {
		s.fewest = min(s.fewest, count)
	}
	if len(s.counts) == 0 || s.MinDomains != nil && len(s.counts) < int(*s.MinDomains) {
		s.fewest = 0
	}
	if store.Selects(s.LabelSelector, p.pod.Labels) {
		s.self = 1
	}
	return s
}

func (s spread) refusal(node *corev1.Node) string {
	const why = "node(s) didn't match pod topology spread constraints"
	domain, ok := node.Labels[s.TopologyKey]
	switch {
	case s.WhenUnsatisfiable != corev1.DoNotSchedule:
		return ""
	case !ok:
		return why + " (missing required label)"
	case s.counts[domain]+s.self-s.fewest > s.MaxSkew:
		return why
	}
	return ""
}

// repulsion is a domain that an anti-affinity term steers a pod away from. No weight means that it must stay out.
type repulsion struct {
	key, domain string
	weight      int32
}

func (r repulsion) covers(node *corev1.Node) bool {
	domain, ok := node.Labels[r.key]
	return ok && domain == r.domain
}

// repulsions applies anti-affinity both ways between a pod and those already placed.
func repulsions(pod *corev1.Pod, hosts []*host) (shuns, shunned []repulsion) {
	for _, h := range hosts {
		for _, other := range h.pods {
			shuns = appendRepulsions(shuns, pod, other, h.node)
			shunned = appendRepulsions(shunned, other, pod, h.node)
		}
	}
	return shuns, shunned
}

func appendRepulsions(list []repulsion, owner, target *corev1.Pod, node *corev1.Node) []repulsion {
	if owner.Spec.Affinity == nil || owner.Spec.Affinity.PodAntiAffinity == nil {
		return list
	}
	add := func(term *corev1.PodAffinityTerm, weight int32) {
		inScope := slices.Contains(term.Namespaces, target.Namespace) || len(term.Namespaces) == 0 && owner.Namespace == target.Namespace
		if !inScope || !selectsPeer(term.LabelSelector, term.MatchLabelKeys, owner, target) {
			return
		}
		if domain, ok := node.Labels[term.TopologyKey]; ok {
			list = append(list, repulsion{term.TopologyKey, domain, weight})
		}
	}
	anti := owner.Spec.Affinity.PodAntiAffinity
	for i := range anti.RequiredDuringSchedulingIgnoredDuringExecution {
		add(&anti.RequiredDuringSchedulingIgnoredDuringExecution[i], 0)
	}
	for i := range anti.PreferredDuringSchedulingIgnoredDuringExecution {
		preferred := &anti.PreferredDuringSchedulingIgnoredDuringExecution[i]
		add(&preferred.PodAffinityTerm, preferred.Weight)
	}
	return list
}

// selectsPeer applies a selector of owner's, narrowed to owner's own values for some labels.
func selectsPeer(selector *metav1.LabelSelector, sameKeys []string, owner, target *corev1.Pod) bool {
	for _, key := range sameKeys {
		if value, ok := owner.Labels[key]; ok && target.Labels[key] != value {
			return false
		}
	}
	return store.Selects(selector, target.Labels)
}
