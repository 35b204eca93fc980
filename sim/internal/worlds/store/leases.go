package store

import (
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// LeasePeriod is how often a kubelet renews its Node's Lease.
const LeasePeriod = 10 * time.Second

// NodeLease returns the Lease of a Node, renewed at the given time.
func NodeLease(node *corev1.Node, renewed time.Time) *coordinationv1.Lease {
	return &coordinationv1.Lease{
		ObjectMeta: metav1.ObjectMeta{
			Namespace: corev1.NamespaceNodeLease, Name: node.Name,
			OwnerReferences: []metav1.OwnerReference{{APIVersion: "v1", Kind: string(kube.Node), Name: node.Name, UID: node.UID}},
		},
		Spec: coordinationv1.LeaseSpec{
			HolderIdentity: new(node.Name), LeaseDurationSeconds: new(int32(40)), RenewTime: new(metav1.NewMicroTime(renewed)),
		},
	}
}

// Heartbeat starts or stops the renewal of a Node's Lease. Renewals are worked
// out when the Lease is fetched, so that a world at rest has no events.
func (s *Store) Heartbeat(node *corev1.Node, beating bool) error {
	next := NodeLease(node, s.now().Add(s.skew))
	current := s.Get(kube.Lease, Key(next))
	if beating {
		s.renewing[node.Name] = s.now()
		if current == nil {
			return s.Create(next)
		}
		return s.Update(current, next)
	}
	if current != nil {
		next = Shallow(s.renewed(current)).(*coordinationv1.Lease)
	}
	delete(s.renewing, node.Name)
	if current == nil {
		return nil
	}
	return s.Update(current, next)
}

// SkewClocks sets how far ahead the time in renewed Leases is.
func (s *Store) SkewClocks(ahead time.Duration) { s.skew = ahead }

func (s *Store) renewed(object client.Object) client.Object {
	since, ok := s.renewing[object.GetName()]
	if !ok || object.GetNamespace() != corev1.NamespaceNodeLease {
		return object
	}
	lease := *object.(*coordinationv1.Lease)
	lease.Spec.RenewTime = new(metav1.NewMicroTime(since.Add(s.now().Sub(since).Truncate(LeasePeriod) + s.skew)))
	return &lease
}
