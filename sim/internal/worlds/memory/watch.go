package memory

import (
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/news"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// watch wakes what the manager's watches would and no more, since a needless pass could hide one that the operator forgot to ask for.
func (o *operator) watch(change store.Change) {
	if change.Before != nil && change.After != nil && !news.Matters(change.Before, change.After) {
		return
	}
	switch object := change.Object(); change.Kind {
	case kube.ValkeyConfig, kube.ValkeyImage, kube.ValkeyRole:
		o.wake(client.ObjectKeyFromObject(object))
		o.wakeAll(kube.ValkeyConfig)
		o.wakeAll(kube.ValkeyCluster)
	case kube.Node:
		for _, pod := range o.cached(kube.Pod) {
			if pod.(*corev1.Pod).Spec.NodeName == object.GetName() {
				o.wake(world.ClusterOf(pod))
			}
		}
	default:
		if key := world.ClusterOf(object); key.Name != "" {
			o.wake(key)
		}
	}
}

func (o *operator) wakeAll(kind kube.Kind) {
	for _, object := range o.cached(kind) {
		o.wake(client.ObjectKeyFromObject(object))
	}
}

func (o *operator) cached(kind kube.Kind) []client.Object {
	objects, _ := o.client.Cached().List(o.ctx, kind, types.NamespacedName{}) // The cache cannot fail.
	return objects
}
