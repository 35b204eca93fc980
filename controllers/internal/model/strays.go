package model

import (
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// Stray is a ValkeyNode, a pod or both that carry the cluster's labels and have no living owner.
type Stray struct {
	Name string
	Node *v1alpha1.ValkeyNode
	Pod  *corev1.Pod
	Fate Fate
	// Doubt says why it is Unproven.
	Doubt string
}

// Fate is what is to become of a stray.
type Fate int

const (
	// Unproven may hold data, and may be of another Valkey cluster.
	Unproven Fate = iota
	// Proven has answered to the cluster's password under its node ID, or is known to a member that has.
	Proven
	// Defunct has no server, or is a copy of a member, as a backup tool makes one.
	Defunct
)

// Incomplete reports whether some strays may be this cluster's members, so that nothing can be decided on the rest.
func (s *Snapshot) Incomplete() bool {
	// A newcomer that has met nobody cannot say who is missing.
	witness := func(m *Member) bool { return m.IsUp() && m.Report.Cluster.SlotsAssigned > 0 }
	return slices.ContainsFunc(s.Strays, func(stray Stray) bool {
		return stray.Fate == Proven || stray.Fate == Unproven && First(s.Members, witness) == nil
	})
}

// Abandoned reports whether the operator made the object for a cluster with this name, and its
// owner is gone. owner has that owner's name, so no other object with it can be alive.
func Abandoned(object metav1.Object, cluster string, owner metav1.Object) bool {
	labels, controller := object.GetLabels(), metav1.GetControllerOfNoCopy(object)
	if labels[v1alpha1.LabelManagedBy] != v1alpha1.ManagerName || labels[v1alpha1.LabelInstance] != cluster || object.GetDeletionTimestamp() != nil {
		return false
	}
	return controller == nil ||
		controller.APIVersion == v1alpha1.GroupVersion.String() && controller.Name == owner.GetName() && controller.UID != owner.GetUID()
}
