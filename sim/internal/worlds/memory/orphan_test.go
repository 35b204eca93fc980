package memory

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

func TestMembersAreOrphanedWithNoGarbageCollector(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	objects := store.New(func() time.Time { return epoch })
	api := objects.NewClient()
	user := administrator{api.Live(), objects}
	stored := func(object client.Object) client.Object {
		return objects.Get(kube.KindOf(object), client.ObjectKeyFromObject(object))
	}
	cluster := &v1alpha1.ValkeyCluster{ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "carts", Finalizers: []string{v1alpha1.FinalizerCluster}}}
	g.Expect(user.Create(ctx, cluster)).To(Succeed())
	node := &v1alpha1.ValkeyNode{ObjectMeta: metav1.ObjectMeta{
		Namespace: "shop", Name: "carts-1",
		Labels:          map[string]string{v1alpha1.LabelManagedBy: v1alpha1.ManagerName, v1alpha1.LabelInstance: "carts"},
		OwnerReferences: []metav1.OwnerReference{*metav1.NewControllerRef(stored(cluster), v1alpha1.GroupVersion.WithKind(string(kube.ValkeyCluster)))},
	}}
	g.Expect(user.Create(ctx, node)).To(Succeed())

	g.Expect(user.Delete(ctx, stored(cluster), client.PropagationPolicy(metav1.DeletePropagationOrphan))).To(Succeed())
	api.Sync(epoch)
	_, err := controllers.NewClusterReconciler(controllers.Ports{Kube: api}).Reconcile(ctx, reconcile.Request{NamespacedName: client.ObjectKeyFromObject(cluster)})
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(stored(node).GetOwnerReferences()).To(BeEmpty())
	g.Expect(stored(cluster).GetFinalizers()).To(ConsistOf(metav1.FinalizerOrphanDependents))
}
