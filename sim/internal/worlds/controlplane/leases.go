package controlplane

import (
	"context"
	"fmt"
	"time"

	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// leaseCheck is how often, in real time, a heartbeat looks at its clock, which may run fast.
const leaseCheck = 50 * time.Millisecond

// Heartbeat implements platform.API. Each Node's has its own goroutine,
// so that a busy platform does not make Nodes look silent.
func (m *Mirror) Heartbeat(node *corev1.Node, beating bool) error {
	if stop := m.beats[node.Name]; stop != nil {
		stop()
		delete(m.beats, node.Name)
	}
	if beating {
		ctx, stop := context.WithCancel(m.ctx)
		m.beats[node.Name] = stop
		go m.beat(ctx, node)
	}
	return nil
}

// SkewClocks implements platform.API.
func (m *Mirror) SkewClocks(ahead time.Duration) { m.skew.Store(int64(ahead)) }

func (m *Mirror) beat(ctx context.Context, node *corev1.Node) {
	ticker := time.NewTicker(leaseCheck)
	defer ticker.Stop()
	var due time.Time
	for {
		// A renewal that fails is tried again at the next check.
		if now := m.now(); !now.Before(due) && m.renew(ctx, store.NodeLease(node, now.Add(time.Duration(m.skew.Load())))) == nil {
			due = now.Add(store.LeasePeriod)
		}
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
		}
	}
}

func (m *Mirror) renew(ctx context.Context, lease *coordinationv1.Lease) error {
	patch := fmt.Appendf(nil, `{"spec":{"renewTime":%q}}`, lease.Spec.RenewTime.UTC().Format(metav1.RFC3339Micro))
	err := m.client.Patch(ctx, lease.DeepCopy(), client.RawPatch(types.MergePatchType, patch))
	if apierrors.IsNotFound(err) {
		return m.client.Create(ctx, lease)
	}
	return err
}
