package controllers

import (
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/workqueue"
	"sigs.k8s.io/controller-runtime/pkg/builder"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/event"
	"sigs.k8s.io/controller-runtime/pkg/handler"
	"sigs.k8s.io/controller-runtime/pkg/manager"
	"sigs.k8s.io/controller-runtime/pkg/predicate"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/news"
)

// workers is high because a pass mostly waits, and one with a hung member waits out a time-out.
const workers = 128

type queue = workqueue.TypedRateLimitingInterface[reconcile.Request]

// waker says which clusters an object concerns, and how urgently.
type waker func(ctx context.Context, object client.Object) ([]types.NamespacedName, int)

func (w waker) handler() handler.EventHandler {
	wake := func(ctx context.Context, object client.Object, q queue) {
		keys, priority := w(ctx, object)
		for _, key := range keys {
			q.(priorityqueue.PriorityQueue[reconcile.Request]).AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, reconcile.Request{NamespacedName: key})
		}
	}
	return handler.Funcs{
		CreateFunc: func(ctx context.Context, e event.CreateEvent, q queue) { wake(ctx, e.Object, q) },
		UpdateFunc: func(ctx context.Context, e event.UpdateEvent, q queue) { wake(ctx, e.ObjectNew, q) },
		DeleteFunc: func(ctx context.Context, e event.DeleteEvent, q queue) { wake(ctx, e.Object, q) },
	}
}

func menuKinds() []client.Object {
	return []client.Object{&v1alpha1.ValkeyConfig{}, &v1alpha1.ValkeyImage{}, &v1alpha1.ValkeyRole{}}
}

func watchClusters(mgr manager.Manager, r *clusterReconciler) error {
	b := builder.ControllerManagedBy(mgr).For(&v1alpha1.ValkeyCluster{}).WithEventFilter(onlyNews()).
		WithOptions(controller.Options{MaxConcurrentReconciles: workers, RateLimiter: shortBackoff(), NewQueue: newQueue}).
		Watches(&corev1.Node{}, clustersOnHost(mgr.GetCache()).handler()).
		Watches(&corev1.Pod{}, clusterOfPod(mgr.GetCache()).handler())
	for _, kind := range []client.Object{&v1alpha1.ValkeyNode{}, &corev1.Service{}, &corev1.ConfigMap{}, &corev1.Secret{}, &policyv1.PodDisruptionBudget{}} {
		b = b.Watches(kind, waker(owningCluster).handler())
	}
	for _, kind := range menuKinds() {
		b = b.Watches(kind, every(mgr.GetCache(), kube.ValkeyCluster).handler())
	}
	return b.Complete(r)
}

func watchMenu(mgr manager.Manager, r reconcile.Reconciler) error {
	// An image needs its status even when there is no config.
	configs := waker(func(ctx context.Context, object client.Object) ([]types.NamespacedName, int) {
		keys, priority := every(mgr.GetCache(), kube.ValkeyConfig)(ctx, object)
		return append(keys, client.ObjectKeyFromObject(object)), priority
	})
	b := builder.ControllerManagedBy(mgr).Named("valkeyconfig").WithEventFilter(onlyNews()).WithOptions(controller.Options{RateLimiter: shortBackoff()})
	for _, kind := range menuKinds() {
		b = b.Watches(kind, configs.handler())
	}
	return b.Complete(r)
}

func newQueue(name string, limiter workqueue.TypedRateLimiter[reconcile.Request]) queue {
	return newTurnQueue(priorityqueue.New(name, func(o *priorityqueue.Opts[reconcile.Request]) { o.RateLimiter = limiter }))
}

func shortBackoff() workqueue.TypedRateLimiter[reconcile.Request] {
	return workqueue.NewTypedItemExponentialFailureRateLimiter[reconcile.Request](50*time.Millisecond, 5*time.Second)
}

func onlyNews() predicate.Predicate {
	return predicate.Funcs{UpdateFunc: func(e event.UpdateEvent) bool { return news.Matters(e.ObjectOld, e.ObjectNew) }}
}

func owningCluster(_ context.Context, object client.Object) ([]types.NamespacedName, int) {
	name := clusterOf(object)
	if name == "" {
		return nil, routinePriority
	}
	return []types.NamespacedName{{Namespace: object.GetNamespace(), Name: name}}, routinePriority
}

// clusterOfPod takes a pod that stops for a repair, unless the operator retired it: rolls stop many.
func clusterOfPod(cache client.Reader) waker {
	return func(ctx context.Context, pod client.Object) ([]types.NamespacedName, int) {
		keys, priority := owningCluster(ctx, pod)
		if !stopping(pod.(*corev1.Pod)) {
			return keys, priority
		}
		var node v1alpha1.ValkeyNode
		if cache.Get(ctx, client.ObjectKeyFromObject(pod), &node) == nil && node.Spec.Lifecycle == v1alpha1.LifecycleLeaving {
			return keys, priority
		}
		return keys, repairPriority
	}
}

func stopping(pod *corev1.Pod) bool {
	return pod.DeletionTimestamp != nil || pod.Status.Phase == corev1.PodFailed ||
		slices.ContainsFunc(pod.Status.ContainerStatuses, func(c corev1.ContainerStatus) bool { return c.State.Terminated != nil })
}

// clustersOnHost wakes the clusters with a pod on the Node. The others find a new zone at their next poll.
func clustersOnHost(cache client.Reader) waker {
	return func(ctx context.Context, node client.Object) ([]types.NamespacedName, int) {
		var pods corev1.PodList
		_ = cache.List(ctx, &pods, client.MatchingFields{byHost: node.GetName()})
		keys := make([]types.NamespacedName, len(pods.Items))
		for i := range pods.Items {
			keys[i] = types.NamespacedName{Namespace: pods.Items[i].Namespace, Name: clusterOf(&pods.Items[i])}
		}
		notReady := func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status != corev1.ConditionTrue
		}
		if slices.ContainsFunc(node.(*corev1.Node).Status.Conditions, notReady) {
			return keys, repairPriority
		}
		return keys, routinePriority
	}
}

// every wakes all objects of a kind: any may inherit from the part of the menu that changed.
func every(cache client.Reader, kind kube.Kind) waker {
	return func(ctx context.Context, _ client.Object) ([]types.NamespacedName, int) {
		objects, _ := kube.New(cache, nil).Cached().List(ctx, kind, types.NamespacedName{})
		keys := make([]types.NamespacedName, len(objects))
		for i, object := range objects {
			keys[i] = client.ObjectKeyFromObject(object)
		}
		return keys, menuPriority
	}
}
