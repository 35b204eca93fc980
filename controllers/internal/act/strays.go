package act

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/owned"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// takeBack adopts the ValkeyNode. Upkeep then does the same for its pod and its ConfigMap.
func (a Actor) takeBack(ctx context.Context, stray model.Stray) error {
	after := stray.Node.DeepCopy()
	owned.SetController(after, render.Meta(a.Cluster, after.Name).OwnerReferences[0])
	controllerutil.AddFinalizer(after, v1alpha1.FinalizerNode)
	return a.Kube.Patch(ctx, stray.Node, after)
}

// clearAway deletes the ValkeyNode last, since that is what shows its pod to be a copy.
func (a Actor) clearAway(ctx context.Context, stray model.Stray) error {
	if stray.Pod != nil {
		if err := a.Kube.Delete(ctx, stray.Pod, kube.Immediate); client.IgnoreNotFound(err) != nil {
			return err
		}
	}
	conf, err := kube.Find[*corev1.ConfigMap](ctx, a.Kube.Live(), client.ObjectKey{Namespace: a.Cluster.Namespace, Name: render.ConfigName(stray.Name)})
	if conf != nil && len(conf.OwnerReferences) == 0 && model.Abandoned(conf, a.Cluster.Name, conf) {
		err = client.IgnoreNotFound(a.Kube.Delete(ctx, conf, kube.Graceful))
	}
	if err != nil || stray.Node == nil {
		return err
	}
	return owned.RemoveMember(ctx, a.Kube, stray.Node)
}

// unlist takes off the one label that the Service selects by and the operator does not list by.
func (a Actor) unlist(ctx context.Context, pod *corev1.Pod) error {
	after := pod.DeepCopy()
	delete(after.Labels, v1alpha1.LabelName)
	return a.Kube.Relabel(ctx, pod, after)
}
