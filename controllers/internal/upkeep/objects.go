package upkeep

import (
	"context"
	"slices"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/owned"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Each mend puts right the fields that the operator sets. What a policy or a person has added stays.

func mendService(into, want *corev1.Service) (changed bool) {
	spec := &into.Spec
	spec.Selector, changed = owned.Overlay(spec.Selector, want.Spec.Selector)
	for _, port := range want.Spec.Ports {
		isIt := func(p corev1.ServicePort) bool {
			return p.Name == port.Name || p.Port == port.Port && p.Protocol == port.Protocol
		}
		if i := slices.IndexFunc(spec.Ports, isIt); i < 0 || !equality.Semantic.DeepEqual(spec.Ports[i], port) {
			spec.Ports, changed = append(slices.DeleteFunc(spec.Ports, isIt), port), true
		}
	}
	// It would send clients to empty newcomers.
	changed = changed || spec.PublishNotReadyAddresses
	spec.PublishNotReadyAddresses = false
	return changed
}

func mendBudget(into, want *policyv1.PodDisruptionBudget) bool {
	spec, before := &into.Spec, into.Spec
	spec.MinAvailable, spec.MaxUnavailable, spec.Selector = want.Spec.MinAvailable, nil, want.Spec.Selector
	return !equality.Semantic.DeepEqual(before, *spec)
}

// ownPod gives the pod of a member that was taken back its owner.
func (k *keeper) ownPod(m *model.Member) {
	if m.Pod == nil || m.Stage.Stopping() || metav1.IsControlledBy(m.Pod, m.Node) {
		return
	}
	before, after := m.Pod, m.Pod.DeepCopy()
	owned.SetController(after, render.Conf(m.Node).OwnerReferences[0])
	k.due.Objects = append(k.due.Objects, func(ctx context.Context, api kube.API) error { return api.Patch(ctx, before, after) })
}

func (k *keeper) aclFile() {
	if text := k.Keys.ACL.Text; text != "" {
		keep(k, k.Objects.ACL, k.Cluster, func() *corev1.ConfigMap { return render.ACLConfigMap(k.Cluster, text) }, owned.MendData)
	}
}

func (k *keeper) conf(m *model.Member) {
	if m.Pod != nil && m.Present() {
		node := m.Node
		keep(k, k.Objects.ConfigMaps[render.ConfigName(m.Name)], node, func() *corev1.ConfigMap { return render.Conf(node) }, owned.MendData)
	}
}

func (k *keeper) service() {
	keep(k, k.Objects.Service, k.Cluster, func() *corev1.Service { return render.Service(k.Cluster) }, mendService)
}

func (k *keeper) budgets() {
	unclaimed := make(map[string]*policyv1.PodDisruptionBudget, len(k.Objects.Budgets))
	for _, budget := range k.Objects.Budgets {
		unclaimed[budget.Name] = budget
	}
	for _, shard := range k.Shards {
		name := render.BudgetName(k.Cluster.Name, shard.Index)
		keep(k, unclaimed[name], k.Cluster, func() *policyv1.PodDisruptionBudget { return render.Budget(k.Cluster, shard.Index, k.Replicas) }, mendBudget)
		delete(unclaimed, name)
	}
	for _, budget := range k.Objects.Budgets {
		ours := metav1.IsControlledBy(budget, k.Cluster) || len(k.Strays) == 0 && k.Seeded && model.Abandoned(budget, k.Cluster.Name, k.Cluster)
		if unclaimed[budget.Name] != nil && ours {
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
