package store

import (
	"reflect"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	discoveryv1 "k8s.io/api/discovery/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Quota is a kind that a simulation needs and the operator does not.
const Quota kube.Kind = "ResourceQuota"

// Kinds lists every kind that a simulation stores.
func Kinds() []kube.Kind {
	return []kube.Kind{
		kube.ValkeyCluster, kube.ValkeyNode, kube.ValkeyConfig, kube.ValkeyImage, kube.ValkeyRole,
		kube.Pod, kube.Service, kube.ConfigMap, kube.Secret, kube.Budget, kube.Node, kube.Lease, kube.Event,
		kube.Namespace, Quota, kube.ValkeyBackup, kube.ValkeyBackupStore, kube.EndpointSlice,
	}
}

// KindOf is kube.KindOf for every kind in Kinds.
func KindOf(object client.Object) kube.Kind {
	if _, is := object.(*corev1.ResourceQuota); is {
		return Quota
	}
	return kube.KindOf(object)
}

// Empty returns an empty object of the kind.
func Empty(kind kube.Kind) client.Object {
	if kind == Quota {
		return &corev1.ResourceQuota{}
	}
	object, _ := kind.New()
	return object
}

// Namespaced says whether objects of the kind live in a namespace.
func Namespaced(kind kube.Kind) bool {
	switch kind {
	case kube.ValkeyConfig, kube.ValkeyImage, kube.ValkeyRole, kube.ValkeyBackupStore, kube.Node, kube.Namespace:
		return false
	}
	return true
}

// Key returns an object's namespace and name.
func Key(object client.Object) types.NamespacedName {
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetName()}
}

// ClusterOf returns the cluster that the operator labelled the object as part of.
func ClusterOf(object client.Object) (types.NamespacedName, bool) {
	if backup, is := object.(*v1alpha1.ValkeyBackup); is {
		return types.NamespacedName{Namespace: backup.Namespace, Name: backup.Spec.ClusterRef}, true
	}
	labels := object.GetLabels()
	name := labels[v1alpha1.LabelInstance]
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: name}, name != "" && managed(object)
}

func managed(object client.Object) bool {
	return object.GetLabels()[v1alpha1.LabelManagedBy] == v1alpha1.ManagerName
}

// traits is how the API server treats one kind.
type traits struct {
	resource schema.GroupResource
	// generations is true if changes to the spec are counted.
	generations bool
	// shallow copies the object's top level and shares the rest.
	shallow func(client.Object) client.Object
	// sameSpec compares everything but metadata and status.
	sameSpec func(a, b client.Object) bool
	// copyStatus and sameStatus are nil for a kind with no status subresource.
	copyStatus func(to, from client.Object)
	sameStatus func(a, b client.Object) bool
}

type pointerTo[T any] interface {
	*T
	client.Object
}

func plain[T any, P pointerTo[T]](group, resource string, sameSpec func(a, b P) bool) *traits {
	return &traits{
		resource:    schema.GroupResource{Group: group, Resource: resource},
		generations: group == v1alpha1.GroupVersion.Group || group == policyv1.GroupName,
		shallow:     func(o client.Object) client.Object { c := *o.(P); return P(&c) },
		sameSpec:    func(a, b client.Object) bool { return sameSpec(a.(P), b.(P)) },
	}
}

func withStatus[T, Spec, Status any, P pointerTo[T]](group, resource string, parts func(P) (*Spec, *Status)) *traits {
	t := plain(group, resource, func(a, b P) bool {
		x, _ := parts(a)
		y, _ := parts(b)
		return same(x, y)
	})
	status := func(o client.Object) *Status { _, s := parts(o.(P)); return s }
	t.copyStatus = func(to, from client.Object) { *status(to) = *status(from) }
	t.sameStatus = func(a, b client.Object) bool { return same(status(a), status(b)) }
	return t
}

// same compares as the stored form would: empty equals absent, except in a
// config, whose empty ACL list clears its base's.
func same[T any](a, b *T) bool {
	if plainlyDiffer(a, b) {
		return false
	}
	if reflect.DeepEqual(a, b) {
		return true
	}
	switch any(a).(type) {
	case *v1alpha1.ValkeyConfigSpec, *corev1.PodStatus, *policyv1.PodDisruptionBudgetStatus:
		// The statuses of pods and budgets are the most frequent writes, and their writers keep one form.
		return false
	}
	return equality.Semantic.DeepEqual(a, b)
}

// plainlyDiffer settles the operator's most frequent writes without reflection.
func plainlyDiffer[T any](a, b *T) bool {
	switch x := any(a).(type) {
	case *v1alpha1.ValkeyClusterStatus:
		y := any(b).(*v1alpha1.ValkeyClusterStatus)
		return x.Message != y.Message || len(x.Timers) != len(y.Timers)
	case *v1alpha1.ValkeyNodeSpec:
		return x.Lifecycle != any(b).(*v1alpha1.ValkeyNodeSpec).Lifecycle
	}
	return false
}

var traitsOf = func() map[kube.Kind]*traits {
	ours := v1alpha1.GroupVersion.Group
	type none struct{}
	return map[kube.Kind]*traits{
		kube.ValkeyCluster: withStatus(ours, "valkeyclusters", func(o *v1alpha1.ValkeyCluster) (*v1alpha1.ValkeyClusterSpec, *v1alpha1.ValkeyClusterStatus) {
			return &o.Spec, &o.Status
		}),
		kube.ValkeyConfig: withStatus(ours, "valkeyconfigs", func(o *v1alpha1.ValkeyConfig) (*v1alpha1.ValkeyConfigSpec, *v1alpha1.ValkeyConfigStatus) {
			return &o.Spec, &o.Status
		}),
		kube.ValkeyImage: withStatus(ours, "valkeyimages", func(o *v1alpha1.ValkeyImage) (*v1alpha1.ValkeyImageSpec, *v1alpha1.ValkeyImageStatus) {
			return &o.Spec, &o.Status
		}),
		kube.ValkeyRole: withStatus(ours, "valkeyroles", func(o *v1alpha1.ValkeyRole) (*v1alpha1.ValkeyRoleSpec, *v1alpha1.ValkeyRoleStatus) {
			return &o.Spec, &o.Status
		}),
		kube.ValkeyBackup: withStatus(ours, "valkeybackups", func(o *v1alpha1.ValkeyBackup) (*v1alpha1.ValkeyBackupSpec, *v1alpha1.ValkeyBackupStatus) {
			return &o.Spec, &o.Status
		}),
		kube.ValkeyBackupStore: withStatus(ours, "valkeybackupstores", func(o *v1alpha1.ValkeyBackupStore) (*v1alpha1.ValkeyBackupStoreSpec, *v1alpha1.ValkeyBackupStoreStatus) {
			return &o.Spec, &o.Status
		}),
		kube.ValkeyNode: plain(ours, "valkeynodes", func(a, b *v1alpha1.ValkeyNode) bool { return same(&a.Spec, &b.Spec) }),
		kube.Pod: withStatus("", "pods", func(o *corev1.Pod) (*corev1.PodSpec, *corev1.PodStatus) {
			return &o.Spec, &o.Status
		}),
		kube.Service: withStatus("", "services", func(o *corev1.Service) (*corev1.ServiceSpec, *corev1.ServiceStatus) {
			return &o.Spec, &o.Status
		}),
		kube.Node: withStatus("", "nodes", func(o *corev1.Node) (*corev1.NodeSpec, *corev1.NodeStatus) {
			return &o.Spec, &o.Status
		}),
		kube.Budget: withStatus(policyv1.GroupName, "poddisruptionbudgets", func(o *policyv1.PodDisruptionBudget) (*policyv1.PodDisruptionBudgetSpec, *policyv1.PodDisruptionBudgetStatus) {
			return &o.Spec, &o.Status
		}),
		Quota: withStatus("", "resourcequotas", func(o *corev1.ResourceQuota) (*corev1.ResourceQuotaSpec, *corev1.ResourceQuotaStatus) {
			return &o.Spec, &o.Status
		}),
		kube.Namespace: withStatus("", "namespaces", func(o *corev1.Namespace) (*none, *corev1.NamespaceStatus) {
			return &none{}, &o.Status
		}),
		kube.ConfigMap: plain("", "configmaps", func(a, b *corev1.ConfigMap) bool {
			return same(&a.Data, &b.Data) && same(&a.BinaryData, &b.BinaryData)
		}),
		kube.Secret: plain("", "secrets", func(a, b *corev1.Secret) bool { return a.Type == b.Type && same(&a.Data, &b.Data) }),
		kube.Lease:  plain(coordinationv1.GroupName, "leases", func(a, b *coordinationv1.Lease) bool { return same(&a.Spec, &b.Spec) }),
		kube.EndpointSlice: plain(discoveryv1.GroupName, "endpointslices", func(a, b *discoveryv1.EndpointSlice) bool {
			return a.AddressType == b.AddressType && same(&a.Endpoints, &b.Endpoints) && same(&a.Ports, &b.Ports)
		}),
		kube.Event: plain("", "events", func(a, b *corev1.Event) bool {
			x, y := *a, *b
			x.ObjectMeta, y.ObjectMeta = metav1.ObjectMeta{}, metav1.ObjectMeta{}
			return same(&x, &y)
		}),
	}
}()

// Shallow copies an object's top level. Maps, slices and pointers stay shared, so
// replace them in the copy instead of changing them.
func Shallow[T client.Object](object T) T {
	return traitsOf[KindOf(object)].shallow(object).(T)
}
