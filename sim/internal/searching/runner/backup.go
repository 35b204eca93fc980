package runner

import (
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
)

// savedKinds are in the order in which a backup tool restores them.
var savedKinds = []kube.Kind{kube.Secret, kube.ConfigMap, kube.Pod, kube.Budget, kube.Service, kube.ValkeyNode}

func (r *run) saveObjects(c *cluster) error {
	cluster, err := r.world.Get(r.ctx, kube.ValkeyCluster, c.Key)
	if err != nil {
		return r.edited(kube.ValkeyCluster, err)
	}
	c.saved = nil
	for _, kind := range savedKinds {
		objects, err := r.world.List(r.ctx, kind, c.Key)
		if err != nil {
			return err
		}
		c.saved = append(c.saved, objects...)
	}
	c.saved = append(c.saved, cluster)
	r.tell(record.Edit, c, "saveObjects", "%d objects", len(c.saved))
	return nil
}

func (r *run) restoreObjects(c *cluster) error {
	restored := 0
	var refusal func() error
	for _, saved := range c.saved {
		switch err := r.world.Create(r.ctx, restoredCopy(saved)); {
		case apierrors.IsAlreadyExists(err):
			continue
		case err != nil:
			// A backup tool goes on with the rest.
			refusal = func() error { return r.edited(kube.KindOf(saved), err) }
		default:
			restored++
		}
		// The server that it stands for is gone, and its data with it.
		if kube.KindOf(saved) == kube.Pod {
			r.excuse(c, invariant.Damaged, nil)
		}
	}
	r.result.Faults["restoreObjects"]++
	r.tell(record.Edit, c, "restoreObjects", "%d of %d objects were gone", restored, len(c.saved))
	if refusal != nil {
		return refusal()
	}
	return nil
}

func restoredCopy(saved client.Object) client.Object {
	object := saved.DeepCopyObject().(client.Object)
	object.SetUID("")
	object.SetResourceVersion("")
	object.SetOwnerReferences(nil)
	object.SetDeletionTimestamp(nil)
	object.SetDeletionGracePeriodSeconds(nil)
	switch object := object.(type) {
	case *corev1.Pod:
		object.Spec.NodeName, object.Status = "", corev1.PodStatus{}
	case *v1alpha1.ValkeyCluster:
		object.Status = v1alpha1.ValkeyClusterStatus{}
	}
	return object
}
