package controllers

import (
	"context"
	"testing"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime/schema"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/internal/news"
)

// oneNode is a cache that holds one ValkeyNode or, with no lifecycle, none.
type oneNode struct {
	client.Reader
	lifecycle v1alpha1.Lifecycle
}

func (c oneNode) Get(_ context.Context, key client.ObjectKey, into client.Object, _ ...client.GetOption) error {
	if c.lifecycle == "" {
		return apierrors.NewNotFound(schema.GroupResource{}, key.Name)
	}
	into.(*v1alpha1.ValkeyNode).Spec.Lifecycle = c.lifecycle
	return nil
}

func TestOnlyAnUnplannedStopIsARepair(t *testing.T) {
	for _, c := range []struct {
		phase     corev1.PodPhase
		lifecycle v1alpha1.Lifecycle
		want      int
	}{
		{corev1.PodRunning, v1alpha1.LifecycleActive, routinePriority},
		{corev1.PodFailed, v1alpha1.LifecycleActive, repairPriority},
		{corev1.PodFailed, "", repairPriority},
		{corev1.PodFailed, v1alpha1.LifecycleLeaving, routinePriority},
	} {
		keys, urgency := news.Clusters(t.Context(), newRoutingCache(oneNode{lifecycle: c.lifecycle}), &corev1.Pod{
			ObjectMeta: metav1.ObjectMeta{Namespace: "shop", Name: "cart-1", Labels: map[string]string{v1alpha1.LabelInstance: "cart"}},
			Status:     corev1.PodStatus{Phase: c.phase},
		})
		g := NewWithT(t)
		g.Expect(keys).To(ConsistOf(types.NamespacedName{Namespace: "shop", Name: "cart"}))
		g.Expect(priorities[urgency]).To(Equal(c.want), "%+v", c)
	}
}
