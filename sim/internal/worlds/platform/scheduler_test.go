package platform_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
)

func inZone(zone string) corev1.NodeSelectorTerm {
	return corev1.NodeSelectorTerm{MatchExpressions: []corev1.NodeSelectorRequirement{
		{Key: corev1.LabelTopologyZone, Operator: corev1.NodeSelectorOpIn, Values: []string{zone}},
	}}
}

func TestUnschedulablePodsSayWhyAndWaitForRoom(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1", "a2", "a3", "b1")
	r.Expect(r.Cordon("a1", true)).To(Succeed())
	r.Expect(r.Taint("a2", corev1.Taint{Key: "pool", Value: "gpu", Effect: corev1.TaintEffectNoSchedule})).To(Succeed())
	big := func(p *corev1.Pod) {
		p.Spec.Containers[0].Resources.Requests = corev1.ResourceList{corev1.ResourceMemory: resource.MustParse("200Gi")}
		p.Spec.Affinity = &corev1.Affinity{NodeAffinity: &corev1.NodeAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: &corev1.NodeSelector{NodeSelectorTerms: []corev1.NodeSelectorTerm{inZone("a")}},
		}}
	}
	r.Expect(r.run("first", big).Spec.NodeName).To(Equal("a3"))
	r.Expect(r.run("second", big).Status.Conditions).To(HaveExactElements(And(HaveField("Reason", "Unschedulable"), HaveField("Message",
		"0/4 nodes are available: 1 Insufficient memory, 1 node(s) didn't match Pod's node affinity/selector, "+
			"1 node(s) had untolerated taint {pool: gpu}, 1 node(s) were unschedulable."))))
	r.Expect(r.atRest()).To(BeTrue())
	r.Expect(r.run("tolerant", big, func(p *corev1.Pod) {
		p.Spec.Tolerations = []corev1.Toleration{{Key: "pool", Operator: corev1.TolerationOpExists}}
	}).Spec.NodeName).To(Equal("a2"))
	r.Expect(r.Cordon("a1", false)).To(Succeed())
	r.pass(time.Second)
	r.Expect(r.pod("second").Spec.NodeName).To(Equal("a1"))
}

func TestSpreadCountsDomains(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1", "a2")
	spread := func(p *corev1.Pod) {
		p.Spec.TopologySpreadConstraints = []corev1.TopologySpreadConstraint{{
			MaxSkew: 1, MinDomains: new(int32(2)), TopologyKey: corev1.LabelTopologyZone, WhenUnsatisfiable: corev1.DoNotSchedule, LabelSelector: appA,
		}}
	}
	r.Expect(r.run("p", spread).Spec.NodeName).To(Equal("a1"))
	r.Expect(r.run("q", spread).Status.Conditions[0].Message).To(ContainSubstring("2 node(s) didn't match pod topology spread constraints"))
	r.Expect(r.AddNode(platform.NodeSpec{Name: "b1", Zone: "b"})).To(Succeed())
	r.Expect(r.run("r", spread).Spec.NodeName).To(Equal("a2"))
	r.Expect(r.pod("q").Spec.NodeName).To(Equal("b1"))
}

func TestAntiAffinityBindsBothWays(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1", "a2")
	alone := func(p *corev1.Pod) {
		p.Spec.Affinity = &corev1.Affinity{PodAntiAffinity: &corev1.PodAntiAffinity{
			RequiredDuringSchedulingIgnoredDuringExecution: []corev1.PodAffinityTerm{{TopologyKey: corev1.LabelTopologyZone, LabelSelector: appA}},
		}}
	}
	r.run("p", alone)
	r.Expect(r.run("q", alone).Status.Conditions[0].Message).To(ContainSubstring("didn't match pod anti-affinity rules"))
	r.Expect(r.run("r").Status.Conditions[0].Message).To(ContainSubstring("didn't satisfy existing pods anti-affinity rules"))
}

func TestPreferencesSteerButDoNotBind(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1", "b1", "b2")
	prefer := func(p *corev1.Pod) {
		p.Spec.Affinity = &corev1.Affinity{
			NodeAffinity: &corev1.NodeAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.PreferredSchedulingTerm{{Weight: 100, Preference: inZone("b")}}},
			PodAntiAffinity: &corev1.PodAntiAffinity{PreferredDuringSchedulingIgnoredDuringExecution: []corev1.WeightedPodAffinityTerm{
				{Weight: 100, PodAffinityTerm: corev1.PodAffinityTerm{TopologyKey: corev1.LabelHostname, LabelSelector: appA}},
			}},
		}
	}
	r.Expect(r.run("p", prefer).Spec.NodeName).To(Equal("b1"))
	r.Expect(r.run("q", prefer).Spec.NodeName).To(Equal("b2"))
	r.Expect(r.Cordon("b1", true)).To(Succeed())
	r.Expect(r.Cordon("b2", true)).To(Succeed())
	r.Expect(r.run("r", prefer).Spec.NodeName).To(Equal("a1"))
}
