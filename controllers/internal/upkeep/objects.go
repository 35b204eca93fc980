package upkeep

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// MendData gives a ConfigMap the data of want, and reports whether that changed it.
func MendData(into, want *corev1.ConfigMap) bool {
	changed := !maps.Equal(into.Data, want.Data)
	into.Data = want.Data
	return changed
}

func (k *keeper) aclFile() {
	text, have := k.Keys.ACL.Text, k.Objects.ACL
	if text == "" {
		return
	}
	if have != nil && have.Data[render.ACLKey] != text {
		have = nil
	}
	keep(k, have, k.Cluster, func() *corev1.ConfigMap { return render.ACLConfigMap(k.Cluster, text) }, MendData)
}

func (k *keeper) conf(m *model.Member) {
	if m.Pod != nil && m.Present() {
		node := m.Node
		keep(k, k.Objects.ConfigMaps[render.ConfigName(m.Name)], node, func() *corev1.ConfigMap { return render.Conf(node) }, MendData)
	}
}

func (k *keeper) service() {
	keep(k, k.Objects.Service, k.Cluster, func() *corev1.Service { return render.Service(k.Cluster) }, func(into, want *corev1.Service) bool {
		samePort := func(a, b corev1.ServicePort) bool {
			return a.Name == b.Name && a.Port == b.Port && a.TargetPort == b.TargetPort && equality.Semantic.DeepEqual(a.AppProtocol, b.AppProtocol)
		}
		spec := &into.Spec
		changed := !maps.Equal(spec.Selector, want.Spec.Selector) || !slices.EqualFunc(spec.Ports, want.Spec.Ports, samePort) ||
			spec.PublishNotReadyAddresses != want.Spec.PublishNotReadyAddresses
		spec.Selector, spec.Ports, spec.PublishNotReadyAddresses = want.Spec.Selector, want.Spec.Ports, want.Spec.PublishNotReadyAddresses
		return changed
	})
}

func (k *keeper) budgets() {
	unclaimed := make(map[string]*policyv1.PodDisruptionBudget, len(k.Objects.Budgets))
	for _, budget := range k.Objects.Budgets {
		unclaimed[budget.Name] = budget
	}
	for _, shard := range k.Shards {
		name := render.BudgetName(k.Cluster.Name, shard.Index)
		keep(k, unclaimed[name], k.Cluster, func() *policyv1.PodDisruptionBudget { return render.Budget(k.Cluster, shard.Index, k.Replicas) },
			func(into, want *policyv1.PodDisruptionBudget) bool {
				changed := !equality.Semantic.DeepEqual(into.Spec, want.Spec)
				into.Spec = want.Spec
				return changed
			})
		delete(unclaimed, name)
	}
	for _, budget := range k.Objects.Budgets {
		if unclaimed[budget.Name] != nil && metav1.IsControlledBy(budget, k.Cluster) {
			k.due.Objects = append(k.due.Objects, func(ctx context.Context, api kube.API) error {
				return client.IgnoreNotFound(api.Delete(ctx, budget, kube.Graceful))
			})
		}
	}
}

// leftovers frees what an earlier cluster of the same name left behind with the operator's finalizers.
func (k *keeper) leftovers() {
	held := func(node *v1alpha1.ValkeyNode) bool { return slices.Contains(node.Finalizers, v1alpha1.FinalizerNode) }
	auth := k.Objects.Auth
	if slices.ContainsFunc(k.Objects.Unowned, held) || auth != nil && k.Keys.Auth == nil && slices.Contains(auth.Finalizers, v1alpha1.FinalizerCluster) {
		k.due.Objects = append(k.due.Objects, func(ctx context.Context, api kube.API) error {
			return ReleaseUnowned(ctx, api, client.ObjectKeyFromObject(k.Cluster), k.Cluster.UID)
		})
	}
}
