package act

import (
	"context"
	"maps"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

func (a Actor) retire(ctx context.Context, m *model.Member) error {
	if m.Present() && m.Synced() && m.Shard.Primary.Owns() {
		if err := a.leaveBudget(ctx, m); err != nil {
			return err
		}
	}
	if err := a.markLeaving(ctx, m); err != nil {
		return err
	}
	return a.deletePod(ctx, m)
}

func (a Actor) deletePod(ctx context.Context, m *model.Member) error {
	if m.Pod == nil || m.Pod.DeletionTimestamp != nil {
		return nil
	}
	return client.IgnoreNotFound(a.Kube.Delete(ctx, m.Pod, kube.Graceful))
}

// leaveBudget stops the shard's PodDisruptionBudget from counting on the member, and fails if a copy that
// was to stay has been evicted by then. A drain and the operator could otherwise each rely on what the other takes.
func (a Actor) leaveBudget(ctx context.Context, m *model.Member) error {
	after := *m.Pod
	after.Labels = maps.Clone(m.Pod.Labels)
	delete(after.Labels, v1alpha1.LabelSynced)
	if err := a.Kube.Relabel(ctx, m.Pod, &after); err != nil {
		return err
	}
	staying := model.Where(m.Shard.Members, func(other *model.Member) bool { return other != m && other.Present() && other.Synced() })
	for _, other := range staying {
		pod, err := kube.Find[*corev1.Pod](ctx, a.Kube.Live(), client.ObjectKeyFromObject(other.Pod))
		if err != nil {
			return err
		}
		if pod == nil || pod.DeletionTimestamp != nil {
			return ErrOvertaken
		}
	}
	return nil
}
