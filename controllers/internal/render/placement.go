package render

import (
	"cmp"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// place tells the scheduler where a member may go. Anti-affinity is never required: a successor
// must be able to start beside the member that it replaces.
func place(pod *corev1.PodSpec, node *v1.ValkeyNode) {
	placement := cmp.Or(node.Spec.Placement, &v1.Placement{})
	aim := cmp.Or(node.Spec.Aim, &v1.Aim{})
	pod.NodeSelector = maps.Clone(placement.NodeSelector)
	pod.Affinity = &corev1.Affinity{
		NodeAffinity: zoneAffinity(placement.Zones, aim),
		PodAntiAffinity: &corev1.PodAntiAffinity{
			// The zone weighs less, so that it does not cancel an aim at a predecessor's zone.
			PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
				apartFromShard(node, corev1.LabelHostname, 100),
				apartFromShard(node, corev1.LabelTopologyZone, 50),
			},
		},
	}
	aimed := aim.Zone != "" || len(aim.Avoid) > 0
	if placement.ZoneSpread == v1.ZoneSpreadRequired && !aimed && len(placement.Zones) != 1 {
		pod.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			TopologyKey:       corev1.LabelTopologyZone,
			MaxSkew:           1,
			MinDomains:        new(int32(2)),
			WhenUnsatisfiable: corev1.DoNotSchedule,
			LabelSelector:     shardSelector(node.Spec.ClusterName, int(node.Spec.ShardIndex)),
			// Otherwise a dead zone would count as an empty one, and block all the others.
			NodeTaintsPolicy: new(corev1.NodeInclusionPolicyHonor),
		}}
	}
}

func zoneAffinity(zones []string, aim *v1.Aim) *corev1.NodeAffinity {
	var required, aimed []corev1.NodeSelectorRequirement
	if len(zones) > 0 {
		required = append(required, zoneIs(corev1.NodeSelectorOpIn, zones...))
	}
	if aim.Zone != "" {
		aimed = append(aimed, zoneIs(corev1.NodeSelectorOpIn, aim.Zone))
	}
	if len(aim.Avoid) > 0 {
		// NotIn alone would match a Node that is in no known zone.
		aimed = append(aimed, zoneIs(corev1.NodeSelectorOpNotIn, aim.Avoid...), zoneIs(corev1.NodeSelectorOpExists))
	}
	if aim.Strict {
		required, aimed = append(required, aimed...), nil
	}
	if required == nil && aimed == nil {
		return nil
	}
	affinity := &corev1.NodeAffinity{}
	if required != nil {
		affinity.RequiredDuringSchedulingIgnoredDuringExecution = &corev1.NodeSelector{
			NodeSelectorTerms: []corev1.NodeSelectorTerm{{MatchExpressions: required}},
		}
	}
	if aimed != nil {
		affinity.PreferredDuringSchedulingIgnoredDuringExecution = []corev1.PreferredSchedulingTerm{
			{Weight: 100, Preference: corev1.NodeSelectorTerm{MatchExpressions: aimed}},
		}
	}
	return affinity
}

func zoneIs(operator corev1.NodeSelectorOperator, zones ...string) corev1.NodeSelectorRequirement {
	return corev1.NodeSelectorRequirement{Key: corev1.LabelTopologyZone, Operator: operator, Values: slices.Clone(zones)}
}

func apartFromShard(node *v1.ValkeyNode, topologyKey string, weight int32) corev1.WeightedPodAffinityTerm {
	return corev1.WeightedPodAffinityTerm{
		Weight: weight,
		PodAffinityTerm: corev1.PodAffinityTerm{
			TopologyKey:   topologyKey,
			LabelSelector: shardSelector(node.Spec.ClusterName, int(node.Spec.ShardIndex)),
		},
	}
}
