package store_test

import (
	"fmt"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

var (
	epoch  = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	orders = types.NamespacedName{Namespace: "default", Name: "orders"}
)

func memberPod(name string) *corev1.Pod {
	return &corev1.Pod{ObjectMeta: metav1.ObjectMeta{Namespace: orders.Namespace, Name: name, Labels: kube.ClusterSelector(orders.Name)}}
}

func TestLaggingCacheShowsChangesLateAndInOrder(t *testing.T) {
	g, now := NewWithT(t), epoch
	s := store.New(func() time.Time { return now })
	c := s.NewClient()
	var heard []string
	c.Watch(func(change store.Change) { heard = append(heard, change.Object().GetName()) })
	first := memberPod("a")
	g.Expect(s.Create(first)).To(Succeed())

	c.SetLag(kube.Pod, time.Second)
	g.Expect(s.Create(memberPod("b"))).To(Succeed())
	c.SetLag(kube.Pod, 0)
	g.Expect(s.Delete(first, store.DeleteOptions{})).To(Succeed())
	c.Sync(now)
	g.Expect(c.Cached().List(t.Context(), kube.Pod, orders)).To(HaveExactElements(HaveField("Name", "a")))
	g.Expect(c.Live().List(t.Context(), kube.Pod, orders)).To(HaveExactElements(HaveField("Name", "b")))
	g.Expect(heard).To(Equal([]string{"a"}))

	now, _ = c.Next()
	g.Expect(now).To(Equal(epoch.Add(time.Second)))
	c.Sync(now)
	g.Expect(c.Cached().List(t.Context(), kube.Pod, orders)).To(HaveExactElements(HaveField("Name", "b")))
	g.Expect(s.Create(memberPod("c"))).To(Succeed())
	g.Expect(heard).To(Equal([]string{"a", "b", "a", "c"}))
}

func TestCacheHoldsOnlyWhatTheOperatorManages(t *testing.T) {
	g := NewWithT(t)
	s := store.New(time.Now)
	foreign := memberPod("foreign")
	delete(foreign.Labels, v1alpha1.LabelManagedBy)
	g.Expect(s.Create(foreign)).To(Succeed())
	cache := s.NewClient().Cached()
	g.Expect(cache.Get(t.Context(), kube.Pod, store.Key(foreign))).Error().To(Satisfy(apierrors.IsNotFound))
	g.Expect(cache.List(t.Context(), kube.Pod, types.NamespacedName{})).To(BeEmpty())
}

func TestListsDoNotChangeOnceReturned(t *testing.T) {
	g := NewWithT(t)
	s := store.New(time.Now)
	g.Expect(s.Create(memberPod("b"))).To(Succeed())
	list := s.Members(kube.Pod, orders)
	g.Expect(s.Create(memberPod("a"))).To(Succeed())
	g.Expect(s.Delete(list[0], store.DeleteOptions{})).To(Succeed())
	g.Expect(list).To(HaveExactElements(HaveField("Name", "b")))
}

func TestLeasesAreRenewedWithoutEvents(t *testing.T) {
	g, now := NewWithT(t), epoch
	s := store.New(func() time.Time { return now })
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n"}}
	renewed := func() time.Duration {
		lease, err := kube.Find[*coordinationv1.Lease](t.Context(), s.NewClient().Live(), store.Key(store.NodeLease(node, now)))
		g.Expect(err).NotTo(HaveOccurred())
		return lease.Spec.RenewTime.Sub(epoch)
	}
	g.Expect(s.Heartbeat(node, true)).To(Succeed())
	now = epoch.Add(35 * time.Second)
	g.Expect(renewed()).To(Equal(30 * time.Second))
	g.Expect(s.Heartbeat(node, false)).To(Succeed())
	now = epoch.Add(time.Hour)
	g.Expect(renewed()).To(Equal(30 * time.Second))
}

// BenchmarkRelabelAndList is the operator's most common write and read, in a cluster of 48 members.
func BenchmarkRelabelAndList(b *testing.B) {
	g := NewWithT(b)
	s := store.New(time.Now)
	c := s.NewClient()
	for i := range 48 {
		g.Expect(s.Create(memberPod(fmt.Sprint("p", i)))).To(Succeed())
	}
	for b.Loop() {
		pods, err := c.Cached().List(b.Context(), kube.Pod, orders)
		if err == nil {
			after := store.Shallow(pods[0])
			after.SetAnnotations(map[string]string{"version": after.GetResourceVersion()})
			err = c.Relabel(b.Context(), pods[0], after)
		}
		if err != nil {
			b.Fatal(err)
		}
	}
}
