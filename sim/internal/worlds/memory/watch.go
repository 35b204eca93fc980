package memory

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/news"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// watch wakes what the manager's watches would and no more, since a needless pass could hide one that the operator forgot to ask for.
func (o *operator) watch(change store.Change) {
	if change.Before != nil && change.After != nil && !news.Matters(change.Before, change.After) {
		return
	}
	for _, route := range []news.Route{news.Configs, news.Clusters} {
		// Each object has a worker of its own here, so no pass waits for a more urgent one.
		keys, _ := route(o.ctx, routingCache{o.client.Cached()}, change.Object())
		for _, key := range keys {
			o.wake(key)
		}
	}
}

func (o *operator) wakeAll(kind kube.Kind) {
	objects, _ := o.client.Cached().List(o.ctx, kind, types.NamespacedName{}) // The cache cannot fail.
	for _, object := range objects {
		o.wake(client.ObjectKeyFromObject(object))
	}
}

// routingCache is the simulated cache as a news.Cache.
type routingCache struct{ kube.Reader }

func (c routingCache) PodsOn(ctx context.Context, host string) []*corev1.Pod {
	objects, _ := c.List(ctx, kube.Pod, types.NamespacedName{}) // The cache cannot fail.
	var pods []*corev1.Pod
	for _, object := range objects {
		if pod := object.(*corev1.Pod); pod.Spec.NodeName == host {
			pods = append(pods, pod)
		}
	}
	return pods
}
