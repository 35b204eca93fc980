package platform_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

func TestAStoppedNodeIsNoticedLateAndEvictedLater(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1")
	r.run("p")
	r.Expect(r.StopNode("a1")).To(Succeed())
	r.Expect(r.processes["p"].exit).NotTo(BeNil())
	r.pass(39 * time.Second)
	r.Expect(r.pod("p")).To(Satisfy(store.Ready))
	r.pass(time.Second)
	r.Expect(r.pod("p")).To(And(Not(Satisfy(store.Ready)), HaveField("Status.Phase", corev1.PodRunning)))
	r.Expect(r.run("q").Status.Conditions[0].Message).To(ContainSubstring("untolerated taint {node.kubernetes.io/unreachable: }"))
	r.pass(4 * time.Minute)
	r.Expect(r.pod("p").DeletionTimestamp).To(BeNil())
	r.pass(time.Hour)
	r.Expect(r.pod("p").DeletionTimestamp).NotTo(BeNil())

	r.Expect(r.RestoreNode("a1")).To(Succeed())
	r.pass(2 * time.Second)
	r.Expect(r.pod("p")).To(BeNil())
	r.Expect(r.pod("q")).To(Satisfy(store.Ready))
	r.Expect(r.atRest()).To(BeTrue())
}

func TestACutOffNodeRunsAForceDeletedPodUntilItHears(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1")
	r.run("deleted")
	r.run("kept")
	r.Expect(r.CutOffNode("a1")).To(Succeed())
	r.Expect(r.api.Delete(r.pod("deleted"), store.DeleteOptions{Grace: new(int64(0))})).To(Succeed())
	r.pass(time.Minute)
	r.Expect(r.processes["deleted"].terminated).To(BeFalse())
	r.Expect(r.pod("kept")).NotTo(Satisfy(store.Ready))
	r.Expect(r.RestoreNode("a1")).To(Succeed())
	r.pass(3 * time.Second)
	r.Expect(r.processes["deleted"].exit).NotTo(BeNil())
	r.Expect(r.pod("kept")).To(Satisfy(store.Ready))
}

func TestADeletedNodesPodsAreCollected(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1")
	r.run("p")
	r.Expect(r.DeleteNode("a1")).To(Succeed())
	r.pass(time.Second)
	r.Expect(r.processes["p"].exit).NotTo(BeNil())
	r.Expect(r.pod("p")).NotTo(BeNil())
	r.pass(40 * time.Second)
	r.Expect(r.pod("p")).To(BeNil())
	r.Expect(r.api.List(kube.Lease)).To(BeEmpty())
	r.Expect(r.StopNode("a1")).To(MatchError(`there is no Node "a1"`))
}

func TestADrainWaitsForTheBudget(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1")
	r.run("p")
	r.run("q")
	r.Expect(r.api.Create(&policyv1.PodDisruptionBudget{ObjectMeta: meta("b"), Spec: policyv1.PodDisruptionBudgetSpec{
		MinAvailable: new(intstr.FromInt32(1)), Selector: appA,
	}})).To(Succeed())
	r.Expect(r.Drain("a1")).To(Succeed())
	r.pass(time.Minute)
	r.Expect(r.api.List(kube.Pod)).To(HaveExactElements(And(HaveField("Name", "q"), HaveField("DeletionTimestamp", BeNil()))))
	r.Expect(r.Draining("a1")).To(BeTrue())
	r.Expect(r.AddNode(platform.NodeSpec{Name: "a2"})).To(Succeed())
	r.Expect(r.run("successor").Spec.NodeName).To(Equal("a2"))
	r.pass(time.Minute)
	r.Expect(r.Draining("a1")).To(BeFalse())
}

func TestAQuotaCountsOnlyLivePods(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1")
	r.Expect(r.SetPodQuota("default", 5)).To(Succeed())
	r.run("p")
	r.Expect(r.SetPodQuota("default", 1)).To(Succeed())
	r.pass(0)
	r.Expect(r.api.Create(&corev1.Pod{ObjectMeta: meta("q")})).To(Satisfy(apierrors.IsForbidden))
	r.processes["p"].crash()
	r.pass(time.Second)
	r.run("q")
	r.Expect(r.SetPodQuota("default", -1)).To(Succeed())
	r.Expect(r.run("r")).To(Satisfy(store.Ready))
}

// family makes a ConfigMap that owns a Secret that owns a pod.
func (r *rig) family() (top, middle client.Object) {
	owned := func(kind string, owner client.Object) []metav1.OwnerReference {
		return []metav1.OwnerReference{{Kind: kind, Name: owner.GetName(), UID: owner.GetUID(), BlockOwnerDeletion: new(true)}}
	}
	top, middle = &corev1.ConfigMap{ObjectMeta: meta("top")}, &corev1.Secret{ObjectMeta: meta("middle")}
	r.Expect(r.api.Create(top)).To(Succeed())
	middle.SetOwnerReferences(owned("ConfigMap", top))
	r.Expect(r.api.Create(middle)).To(Succeed())
	r.run("p", func(p *corev1.Pod) { p.OwnerReferences = owned("Secret", middle) })
	return top, middle
}

func TestGarbageCollectionFollowsThePolicy(t *testing.T) {
	for _, policy := range []metav1.DeletionPropagation{metav1.DeletePropagationBackground, metav1.DeletePropagationForeground, metav1.DeletePropagationOrphan} {
		t.Run(string(policy), func(t *testing.T) {
			r := newRig(t, platform.Config{}, "a1")
			top, middle := r.family()
			r.Expect(r.api.Delete(top, store.DeleteOptions{Policy: policy})).To(Succeed())
			r.pass(time.Second)
			r.Expect(r.current(top) != nil).To(Equal(policy == metav1.DeletePropagationForeground))
			r.pass(time.Minute)
			r.Expect(r.current(top)).To(BeNil())
			r.Expect(r.pod("p") != nil).To(Equal(policy == metav1.DeletePropagationOrphan))
			if policy == metav1.DeletePropagationOrphan {
				r.Expect(r.current(middle).GetOwnerReferences()).To(BeEmpty())
			}
		})
	}
}

func TestANamespaceGoesAfterItsContents(t *testing.T) {
	r := newRig(t, platform.Config{}, "a1")
	r.family()
	namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: "default"}}
	r.Expect(r.api.Delete(namespace, store.DeleteOptions{})).To(Succeed())
	r.pass(10 * time.Second)
	r.Expect(r.current(namespace)).NotTo(BeNil())
	r.pass(time.Minute)
	r.Expect(r.current(namespace)).To(BeNil())
	r.Expect(r.pod("p")).To(BeNil())
}
