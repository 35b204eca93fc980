package act

import (
	"context"
	"errors"
	"fmt"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/owned"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// addMembers names members by a counter and creates them in its order, so that a second operator
// with the same idea runs into the first one's member and stops.
func (a Actor) addMembers(ctx context.Context, members []plan.NewMember) error {
	var nodes []*v1alpha1.ValkeyNode
	serial := a.NextSerial()
	err := a.inRounds(ctx, len(members), func(_, to int) (err error) {
		for ; len(nodes) < to && err == nil; serial++ {
			member := members[len(nodes)]
			node := render.Node(a.Cluster, serial, member.Shard, member.Join, *member.Template, member.Aim)
			if err = a.Kube.Create(ctx, node); err == nil {
				nodes = append(nodes, node)
			} else if apierrors.IsAlreadyExists(err) && a.takenByOther(ctx, node) {
				err = nil
			}
		}
		return err
	})
	if len(nodes) < len(members) && err == nil {
		return nil
	}
	return errors.Join(err, a.startPods(ctx, nodes))
}

func (a Actor) startPods(ctx context.Context, nodes []*v1alpha1.ValkeyNode) error {
	return a.inRounds(ctx, len(nodes), func(from, to int) error {
		return a.times(to-from, func(i int) error { return a.startPod(ctx, nodes[from+i]) })
	})
}

// takenByOther is also true of a member that was taken back, whose name derives from another UID.
func (a Actor) takenByOther(ctx context.Context, node *v1alpha1.ValkeyNode) bool {
	if slices.ContainsFunc(a.Members, func(m *model.Member) bool { return m.Name == node.Name }) {
		return true
	}
	holder, _ := kube.Find[*v1alpha1.ValkeyNode](ctx, a.Kube.Live(), client.ObjectKeyFromObject(node))
	return holder != nil && !metav1.IsControlledBy(holder, a.Cluster)
}

// startPod notes the pod's UID at once: a member with that note never gets another pod.
func (a Actor) startPod(ctx context.Context, node *v1alpha1.ValkeyNode) error {
	if err := owned.EnsureConf(ctx, a.Kube, node); err != nil {
		return err
	}
	pod := render.Pod(a.Cluster, node)
	metav1.SetMetaDataAnnotation(&pod.ObjectMeta, v1alpha1.AnnotationRefresh, a.FileRevisions())
	if err := a.Kube.Create(ctx, pod); apierrors.IsAlreadyExists(err) {
		if holder, _ := kube.Find[*corev1.Pod](ctx, a.Kube.Live(), client.ObjectKeyFromObject(pod)); holder != nil && !metav1.IsControlledBy(holder, node) {
			return owned.Foreign(holder)
		}
		return err
	} else if err != nil {
		return fmt.Errorf("cannot create a pod: %w", err)
	}
	return a.annotate(ctx, node, v1alpha1.AnnotationPodUID, string(pod.UID))
}

func (a Actor) annotate(ctx context.Context, object client.Object, key, value string) error {
	after := object.DeepCopyObject().(client.Object)
	annotations := after.GetAnnotations()
	if annotations == nil {
		annotations = map[string]string{}
	}
	annotations[key] = value
	after.SetAnnotations(annotations)
	return a.Kube.Relabel(ctx, object, after)
}

// markLeaving fails if the ValkeyNode has changed since the decision, which calls the rest off.
func (a Actor) markLeaving(ctx context.Context, m *model.Member) error {
	if m.Stage.Retired() {
		return nil
	}
	after := *m.Node
	after.Spec.Lifecycle = v1alpha1.LifecycleLeaving
	if err := a.Kube.Patch(ctx, m.Node, &after); err != nil {
		return err
	}
	m.Node = &after
	return nil
}

func (a Actor) remove(ctx context.Context, members []*model.Member) error {
	err := a.each(members, func(m *model.Member, _ int) error {
		if m.Health == model.Dead {
			return nil
		}
		return a.markLeaving(ctx, m)
	})
	if err != nil {
		return err
	}
	var ids []admin.NodeID
	for _, m := range members {
		ids = append(ids, m.ID)
		a.Valkey.Release(m.Addr)
	}
	// Whoever misses this is told again, once the ID shows as a stranger's.
	_ = a.forget(ctx, ids)
	return a.each(members, func(m *model.Member, _ int) error { return owned.RemoveMember(ctx, a.Kube, m.Node) })
}

func (a Actor) shutDown(ctx context.Context, m *model.Member) error {
	if a.Stopper == nil {
		return errors.ErrUnsupported
	}
	return a.Stopper.ShutDown(ctx, a.Target(m))
}

func (a Actor) forget(ctx context.Context, ids []admin.NodeID) error {
	knownTo := func(m *model.Member) []admin.NodeID {
		return slices.DeleteFunc(slices.Clone(ids), func(id admin.NodeID) bool { return id == m.ID || m.View.Find(id) == nil })
	}
	aware := model.Where(a.Members, func(m *model.Member) bool { return m.IsUp() && !m.Report.Loading && len(knownTo(m)) > 0 })
	return a.each(aware, func(m *model.Member, _ int) error { return a.Valkey.Forget(ctx, a.Target(m), knownTo(m)) })
}
