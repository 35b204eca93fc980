package render_test

import (
	"strings"
	"testing"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/validation"
	"pgregory.net/rapid"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

const safeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict"

func TestDecorateFollowsTheClusterAndLeavesOthersAlone(t *testing.T) {
	g, cluster := NewWithT(t), newCluster()
	cluster.Spec.PodAnnotations = map[string]string{"example.com/owner": "shop", "gone": "soon", safeToEvict: "false"}
	node := newNode(cluster, fullTemplate, nil)
	node.Spec.ShardIndex = 999
	pod := render.Pod(cluster, node)
	g.Expect(pod.Annotations).To(And(HaveKeyWithValue("example.com/owner", "platform"), HaveKeyWithValue(safeToEvict, "false")))
	pod.Annotations["mesh"], pod.Labels[v1.LabelSynced] = "injected", "true"
	g.Expect(render.Decorate(cluster, node, pod)).To(BeNil())
	g.Expect(testing.AllocsPerRun(10, func() { render.Decorate(cluster, node, pod) })).To(BeZero())

	cluster.Spec.PodAnnotations = map[string]string{"new": ""}
	before := pod.DeepCopy()
	decorated := render.Decorate(cluster, node, pod)
	g.Expect(pod).To(Equal(before))
	g.Expect(decorated.Annotations).To(Equal(map[string]string{
		"example.com/owner": "platform", "new": "", "mesh": "injected", safeToEvict: "true",
		v1.Prefix + "managed-annotations": "example.com/owner,new",
	}))

	for _, label := range []string{v1.LabelName, v1.LabelInstance, v1.LabelManagedBy, v1.LabelShardIndex} {
		edited := decorated.DeepCopy()
		edited.Labels[label] = "1"
		g.Expect(render.Decorate(cluster, node, edited)).To(Equal(decorated), label)
	}
}

func TestAnnotationsThatKubernetesInterpretsAreNotTakenFromACluster(t *testing.T) {
	cluster := newCluster()
	cluster.Spec.PodAnnotations = map[string]string{
		"kubernetes.io/config.mirror":                           "x",
		"container.apparmor.security.beta.kubernetes.io/valkey": "unconfined",
		v1.AnnotationRefresh:                                    "1",
	}
	NewWithT(t).Expect(render.Pod(cluster, newNode(cluster, plainTemplate, nil)).Annotations).To(Equal(map[string]string{safeToEvict: "true"}))
}

func TestAnyEditOfAnnotationsSettlesInOneValidStep(t *testing.T) {
	key := rapid.OneOf(
		rapid.StringMatching(`[aB._/, -]{0,5}`),
		rapid.StringMatching(`([ab]{1,2}\.?[ab]/)?[aB][-_.]?[aB]`),
		rapid.SampledFrom([]string{safeToEvict, strings.Repeat("a", 63), strings.Repeat("a", 64), strings.Repeat("a", 254) + "/a"}),
	)
	annotations := rapid.MapOfN(key, rapid.SampledFrom([]string{"", "a", "b", "true", strings.Repeat("x", 130<<10)}), 0, 5)
	rapid.Check(t, func(t *rapid.T) {
		g, cluster := NewWithT(t), newCluster()
		node := newNode(cluster, plainTemplate, nil)
		cluster.Spec.PodAnnotations = annotations.Draw(t, "before")
		pod := render.Pod(cluster, node)
		cluster.Spec.PodAnnotations = annotations.Draw(t, "after")
		if decorated := render.Decorate(cluster, node, pod); decorated != nil {
			g.Expect(decorated.Annotations).NotTo(Equal(pod.Annotations))
			pod = decorated
		}
		g.Expect(pod.Annotations).To(Equal(render.Pod(cluster, node).Annotations))
		g.Expect(validation.ValidateAnnotations(pod.Annotations, nil)).To(BeEmpty())
		g.Expect(render.Decorate(cluster, node, pod)).To(BeNil())
		for key, value := range cluster.Spec.PodAnnotations {
			alone := map[string]string{key: value}
			cluster.Spec.PodAnnotations = alone
			held, set := render.Pod(cluster, node).Annotations[key]
			g.Expect(set && held == value).To(Equal(len(validation.ValidateAnnotations(alone, nil)) == 0), key)
		}
	})
}
