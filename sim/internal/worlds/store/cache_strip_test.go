package store_test

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/cached"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

func TestCacheLacksWhatTheRealOneStrips(t *testing.T) {
	pod := memberPod("a")
	pod.Spec.Containers = []corev1.Container{{Name: "valkey", Image: "valkey:9", Args: []string{"valkey.conf"}}}
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: "n"}, Spec: corev1.NodeSpec{ProviderID: "cloud://n"}}

	for _, object := range []client.Object{pod, node} {
		kind, key := kube.KindOf(object), store.Key(object)
		for _, lag := range []time.Duration{0, time.Second} {
			t.Run(string(kind)+" "+lag.String(), func(t *testing.T) {
				g := NewWithT(t)
				s := store.New(func() time.Time { return epoch })
				g.Expect(s.Create(object.DeepCopyObject().(client.Object))).To(Succeed())
				c := s.NewClient()
				c.SetLag(kind, lag)
				var heard []store.Change
				c.Watch(func(change store.Change) { heard = append(heard, change) })

				before := s.Get(kind, key)
				g.Expect(cached.Strip(before)).NotTo(Equal(before))
				g.Expect(c.Cached().Get(t.Context(), kind, key)).To(Equal(cached.Strip(before)))

				edited := store.Shallow(before)
				edited.SetAnnotations(map[string]string{"edited": "yes"})
				g.Expect(c.Relabel(t.Context(), before, edited)).To(Succeed())
				c.Sync(epoch.Add(lag))
				after := s.Get(kind, key)
				g.Expect(c.Live().Get(t.Context(), kind, key)).To(Equal(edited))
				g.Expect(heard).To(Equal([]store.Change{{Kind: kind, Before: cached.Strip(before), After: cached.Strip(after)}}))
				g.Expect(c.Cached().List(t.Context(), kind, client.ObjectKey{})).To(HaveExactElements(BeIdenticalTo(heard[0].After)), "a read strips nothing")

				g.Expect(c.Delete(t.Context(), after, kube.Immediate)).To(Succeed())
				c.Sync(epoch.Add(lag))
				g.Expect(c.Cached().List(t.Context(), kind, client.ObjectKey{})).To(BeEmpty())
			})
		}
	}
}
