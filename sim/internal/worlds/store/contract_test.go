package store_test

import (
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/resource"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/apimachinery/pkg/util/intstr"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

type valkeyCluster = v1alpha1.ValkeyCluster

// contract is what the store and a real API server must both do.
var contract = []struct {
	name string
	run  func(subject)
}{
	{"create sets identity and drops status", func(s subject) {
		sent := s.cluster("c")
		sent.Status.Message = "made up"
		stored := create(s, sent)
		s.Expect(sent.UID).To(And(Not(BeEmpty()), Equal(stored.UID)))
		s.Expect(sent.ResourceVersion).To(And(Not(BeEmpty()), Equal(stored.ResourceVersion)))
		s.Expect(stored.Generation).To(BeEquivalentTo(1))
		s.Expect(stored.Status.Message).To(BeEmpty())
		s.Expect(s.operator.Create(s.t.Context(), s.cluster("c"))).To(Satisfy(apierrors.IsAlreadyExists))
		s.Expect(create(s, s.pod("p")).Status.Phase).To(Equal(corev1.PodPending))

		homeless := s.cluster("c")
		homeless.Namespace = "nowhere"
		s.Expect(s.operator.Create(s.t.Context(), homeless)).To(Satisfy(apierrors.IsNotFound))
	}},
	{"names are generated and string data is folded in", func(s subject) {
		secret := create(s, &corev1.Secret{
			ObjectMeta: metav1.ObjectMeta{Namespace: s.namespace, GenerateName: "s-"}, StringData: map[string]string{"k": "v"},
		})
		s.Expect(secret.Name).To(MatchRegexp(`^s-\w{5}$`))
		s.Expect(secret.Data).To(Equal(map[string][]byte{"k": []byte("v")}))
		s.Expect(secret.Type).To(Equal(corev1.SecretTypeOpaque))
	}},
	{"spec and status are written apart", func(s subject) {
		both := func(c *valkeyCluster) { c.Spec.Shards++; c.Status.Message += "x" }
		c := create(s, s.cluster("c"))
		after := edited(c, both)
		s.Expect(s.operator.Patch(s.t.Context(), c, after)).To(Succeed())
		c = read(s, c)
		s.Expect(c).To(And(HaveField("Spec.Shards", int32(2)), HaveField("Status.Message", ""), HaveField("Generation", int64(2))))
		s.Expect(after.ResourceVersion).To(Equal(c.ResourceVersion))

		s.Expect(s.operator.PatchStatus(s.t.Context(), c, edited(c, both))).To(Succeed())
		s.Expect(read(s, c)).To(And(HaveField("Spec.Shards", int32(2)), HaveField("Status.Message", "x"), HaveField("Generation", int64(2))))
	}},
	{"a write that changes nothing keeps the version", func(s subject) {
		c := setStatus(s, create(s, s.cluster("c")), func(c *valkeyCluster) { c.Status.Message = "x" })
		s.Expect(s.operator.Patch(s.t.Context(), c, c.DeepCopy())).To(Succeed())
		s.Expect(s.operator.PatchStatus(s.t.Context(), c, c.DeepCopy())).To(Succeed())
		s.Expect(s.operator.Relabel(s.t.Context(), c, c.DeepCopy())).To(Succeed())
		s.Expect(read(s, c).ResourceVersion).To(Equal(c.ResourceVersion))
	}},
	{"a stale patch conflicts, and a stale relabel merges", func(s subject) {
		first := s.cluster("c")
		first.Labels = map[string]string{"old": "1"}
		stale := create(s, first)
		s.Expect(s.operator.Patch(s.t.Context(), stale, edited(stale, func(c *valkeyCluster) { c.Labels["theirs"] = "1" }))).To(Succeed())
		ours := edited(stale, func(c *valkeyCluster) { c.Labels = map[string]string{"ours": "1"}; c.Status.Message = "x" })
		s.Expect(s.operator.Patch(s.t.Context(), stale, ours)).To(Satisfy(apierrors.IsConflict))
		s.Expect(s.operator.PatchStatus(s.t.Context(), stale, ours)).To(Satisfy(apierrors.IsConflict))
		s.Expect(s.operator.Relabel(s.t.Context(), stale, ours)).To(Succeed())
		s.Expect(read(s, stale)).To(And(HaveField("Labels", map[string]string{"theirs": "1", "ours": "1"}), HaveField("Generation", int64(1))))
	}},
	{"writes spare a new object of the same name", func(s subject) {
		for _, fresh := range []func() client.Object{
			func() client.Object { return s.cluster("c") },
			func() client.Object { return s.pod("p") },
		} {
			old := create(s, fresh())
			labelled := edited(old, func(o client.Object) { o.SetLabels(map[string]string{"k": "v"}) })
			s.Expect(s.operator.Delete(s.t.Context(), old, kube.Graceful)).To(Succeed())
			s.Expect(s.operator.Delete(s.t.Context(), old, kube.Graceful)).To(Satisfy(apierrors.IsNotFound))
			s.Expect(s.operator.Relabel(s.t.Context(), old, labelled)).To(Satisfy(apierrors.IsNotFound))
			s.Expect(create(s, fresh()).GetUID()).NotTo(Equal(old.GetUID()))
			s.Expect(s.operator.Delete(s.t.Context(), old, kube.Graceful)).To(Satisfy(apierrors.IsConflict))
			s.Expect(s.operator.Patch(s.t.Context(), old, labelled)).To(Satisfy(apierrors.IsConflict))
			s.Expect(s.operator.Relabel(s.t.Context(), old, labelled)).To(Satisfy(apierrors.IsInvalid))
			s.Expect(read(s, old).GetLabels()).NotTo(HaveKey("k"))
		}
	}},
	{"a finalizer holds a deleted object", func(s subject) {
		c := s.cluster("c")
		c.Finalizers = []string{v1alpha1.FinalizerCluster}
		s.Expect(s.operator.Delete(s.t.Context(), create(s, c), kube.Graceful)).To(Succeed())
		c = read(s, c)
		s.Expect(c).To(And(HaveField("DeletionTimestamp", Not(BeNil())), HaveField("Generation", int64(2))))
		s.Expect(s.operator.Delete(s.t.Context(), c, kube.Graceful)).To(Succeed())
		s.Expect(read(s, c).ResourceVersion).To(Equal(c.ResourceVersion))
		more := edited(c, func(c *valkeyCluster) { c.Finalizers = append(c.Finalizers, "example.com/late") })
		s.Expect(s.operator.Patch(s.t.Context(), c, more)).To(Satisfy(apierrors.IsInvalid))
		s.Expect(s.operator.Patch(s.t.Context(), c, edited(c, func(c *valkeyCluster) { c.Finalizers = nil }))).To(Succeed())
		s.Expect(s.gone(c)).To(BeTrue())
	}},
	{"a propagation policy becomes a finalizer", func(s subject) {
		c := create(s, s.cluster("c"))
		s.Expect(s.server.Delete(c, store.DeleteOptions{Policy: metav1.DeletePropagationForeground})).To(Succeed())
		s.Expect(read(s, c).Finalizers).To(ConsistOf(metav1.FinalizerDeleteDependents))
		c = create(s, s.cluster("d"))
		s.Expect(s.server.Delete(c, store.DeleteOptions{Policy: metav1.DeletePropagationOrphan})).To(Succeed())
		s.Expect(read(s, c).Finalizers).To(ConsistOf(metav1.FinalizerOrphanDependents))
	}},
	{"only a running pod gets a grace period", func(s subject) {
		unscheduled, running := create(s, s.pod("unscheduled")), s.runningPod("running", corev1.ConditionTrue)
		failed := setStatus(s, s.runningPod("failed", corev1.ConditionFalse), func(p *corev1.Pod) { p.Status.Phase = corev1.PodFailed })
		for _, pod := range []*corev1.Pod{unscheduled, running, failed} {
			s.Expect(s.operator.Delete(s.t.Context(), pod, kube.Graceful)).To(Succeed())
			s.Expect(s.gone(pod)).To(Equal(pod != running), pod.Name)
		}
		s.Expect(read(s, running).DeletionGracePeriodSeconds).To(HaveValue(BeEquivalentTo(30)))
		s.Expect(s.server.Delete(running, store.DeleteOptions{Grace: new(int64(10))})).To(Succeed())
		s.Expect(read(s, running).DeletionGracePeriodSeconds).To(HaveValue(BeEquivalentTo(10)))
		s.Expect(s.operator.Delete(s.t.Context(), running, kube.Immediate)).To(Succeed())
		s.Expect(s.gone(running)).To(BeTrue())
	}},
	{"pods and members are immutable", func(s subject) {
		pod := s.runningPod("p", corev1.ConditionTrue)
		s.Expect(s.server.Bind(pod, "other")).To(Satisfy(apierrors.IsConflict))
		s.Expect(s.operator.Patch(s.t.Context(), pod, edited(pod, func(p *corev1.Pod) { p.Spec.Hostname = "h" }))).To(Satisfy(apierrors.IsInvalid))

		node := &v1alpha1.ValkeyNode{ObjectMeta: s.meta("n")}
		node.Spec.ClusterName, node.Spec.Image = "c", "valkey/valkey:9.1.0"
		node = create(s, node)
		s.Expect(node.Spec.Lifecycle).To(Equal(v1alpha1.LifecycleActive))
		s.Expect(s.operator.Patch(s.t.Context(), node, edited(node, func(n *v1alpha1.ValkeyNode) { n.Spec.ShardIndex = 1 }))).To(Satisfy(apierrors.IsInvalid))
		s.Expect(s.operator.Patch(s.t.Context(), node, edited(node, func(n *v1alpha1.ValkeyNode) { n.Spec.Lifecycle = v1alpha1.LifecycleLeaving }))).To(Succeed())
	}},
	{"a cluster's list has only what the operator labelled for it", func(s subject) {
		for _, c := range []struct{ name, instance, manager string }{
			{"b", "c", v1alpha1.ManagerName}, {"a", "c", v1alpha1.ManagerName}, {"other", "d", v1alpha1.ManagerName}, {"foreign", "c", "helm"},
		} {
			meta := s.meta(c.name)
			meta.Labels = map[string]string{v1alpha1.LabelInstance: c.instance, v1alpha1.LabelManagedBy: c.manager}
			create(s, &corev1.ConfigMap{ObjectMeta: meta})
		}
		list := func() ([]client.Object, error) {
			return s.operator.Live().List(s.t.Context(), kube.ConfigMap, types.NamespacedName{Namespace: s.namespace, Name: "c"})
		}
		s.Expect(list()).To(HaveExactElements(HaveField("Name", "a"), HaveField("Name", "b")))
		a := read(s, &corev1.ConfigMap{ObjectMeta: s.meta("a")})
		s.Expect(s.operator.Relabel(s.t.Context(), a, edited(a, func(c *corev1.ConfigMap) { c.Labels = nil }))).To(Succeed())
		s.Expect(list()).To(HaveExactElements(HaveField("Name", "b")))
	}},
	{"eviction spends the budget", func(s subject) {
		a, b, unready := s.runningPod("a", corev1.ConditionTrue), s.runningPod("b", corev1.ConditionTrue), s.runningPod("c", corev1.ConditionFalse)
		budget := create(s, &policyv1.PodDisruptionBudget{ObjectMeta: s.meta("b"), Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: new(intstr.FromInt32(1)), Selector: &metav1.LabelSelector{MatchLabels: a.Labels},
		}})
		setStatus(s, budget, func(b *policyv1.PodDisruptionBudget) {
			b.Status = policyv1.PodDisruptionBudgetStatus{ObservedGeneration: 1, DisruptionsAllowed: 1, CurrentHealthy: 2, DesiredHealthy: 1, ExpectedPods: 3}
		})
		s.Expect(s.server.Evict(a)).To(Succeed())
		s.Expect(read(s, a).DeletionTimestamp).NotTo(BeNil())
		s.Expect(read(s, budget).Status).To(And(HaveField("DisruptionsAllowed", BeZero()), HaveField("DisruptedPods", HaveKey("a"))))
		s.Expect(s.server.Evict(b)).To(Satisfy(apierrors.IsTooManyRequests))
		s.Expect(s.server.Evict(a)).To(Succeed())
		s.Expect(s.server.Evict(unready)).To(Succeed())
	}},
	{"a full quota refuses pods", func(s subject) {
		pods := func(n string) corev1.ResourceList {
			return corev1.ResourceList{corev1.ResourcePods: resource.MustParse(n)}
		}
		create(s, s.pod("first"))
		quota := &corev1.ResourceQuota{ObjectMeta: s.meta("q"), Spec: corev1.ResourceQuotaSpec{Hard: pods("1")}}
		s.Expect(s.server.Create(quota)).To(Succeed())
		setStatus(s, quota, func(q *corev1.ResourceQuota) { q.Status = corev1.ResourceQuotaStatus{Hard: pods("1"), Used: pods("1")} })
		s.Eventually(func() error { return s.operator.Create(s.t.Context(), s.pod("p")) }, time.Minute).Should(
			MatchError(`pods "p" is forbidden: exceeded quota: q, requested: pods=1, used: pods=1, limited: pods=1`))
	}},
	{"a deleted namespace takes nothing new", func(s subject) {
		namespace := &corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: s.namespace}}
		s.Expect(s.server.Delete(namespace, store.DeleteOptions{})).To(Succeed())
		s.Expect(read(s, namespace).Status.Phase).To(Equal(corev1.NamespaceTerminating))
		s.Eventually(func() error { return s.operator.Create(s.t.Context(), s.cluster("c")) }, time.Minute).Should(And(
			Satisfy(apierrors.IsForbidden),
			Satisfy(func(err error) bool { return apierrors.HasStatusCause(err, corev1.NamespaceTerminatingCause) })))
		s.Expect(s.server.Finalize(read(s, namespace))).To(Succeed())
		s.Expect(s.gone(namespace)).To(BeTrue())
	}},
}
