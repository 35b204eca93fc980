package observe

import (
	"context"
	"slices"

	"github.com/go-logr/logr"
	coordinationv1 "k8s.io/api/coordination/v1"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	scheduling "k8s.io/component-helpers/scheduling/corev1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

type hostState int

const (
	hostAlive hostState = iota
	hostSilent
	hostGone
)

// hosts answers questions about Kubernetes Nodes, and asks the API server each only once.
type hosts struct {
	*Observer
	states map[string]hostState
	// blind is true while the API server does not answer. Every Node is then taken to be alive.
	blind bool
}

func (h *hosts) find(ctx context.Context, name string) (*corev1.Node, error) {
	if name == "" {
		return nil, nil
	}
	return kube.Find[*corev1.Node](ctx, h.Kube.Cached(), named("", name))
}

// of returns the member's Node, or nil. One may be too new for the cache, and with no zone its member would count as being in one of its own.
func (h *hosts) of(ctx context.Context, m *model.Member) (*corev1.Node, error) {
	host, err := h.find(ctx, m.Host)
	if err == nil && host == nil && m.Host != "" && m.Zone == "" && !h.blind {
		return kube.Find[*corev1.Node](ctx, h.Kube.Live(), named("", m.Host))
	}
	return host, err
}

func (h *hosts) state(ctx context.Context, name string) (hostState, error) {
	if state, known := h.states[name]; known || h.blind {
		return state, nil
	}
	state, err := h.readState(ctx, name)
	if h.states == nil {
		h.states = map[string]hostState{}
	}
	h.states[name] = state
	return state, err
}

func (h *hosts) readState(ctx context.Context, name string) (hostState, error) {
	node, err := h.find(ctx, name)
	// Bad news is checked live: the cache may not have heard yet that the Node is there, or back.
	if err == nil && (node == nil || !isReady(node)) {
		node, err = kube.Find[*corev1.Node](ctx, h.Kube.Live(), named("", name))
	}
	switch {
	case err != nil:
		return hostAlive, err
	case node == nil:
		return hostGone, nil
	case !isReady(node):
		return hostSilent, nil
	}
	asked := h.Uptime()
	lease, err := kube.Find[*coordinationv1.Lease](ctx, h.Kube.Live(), named(corev1.NamespaceNodeLease, name))
	if lease != nil && lease.Spec.RenewTime != nil && h.leases.stale(name, lease.Spec.RenewTime.Time, asked, h.Uptime()) {
		return hostSilent, nil
	}
	return hostAlive, err
}

func isReady(node *corev1.Node) bool {
	for i := range node.Status.Conditions {
		if condition := &node.Status.Conditions[i]; condition.Type == corev1.NodeReady {
			return condition.Status == corev1.ConditionTrue
		}
	}
	return true
}

// maintenance says whether members should leave the Node, and why.
func maintenance(node *corev1.Node) model.Displacement {
	if node.Spec.Unschedulable {
		return model.Displacement{Cause: model.Cordoned, Host: node.Name}
	}
	for _, taint := range node.Spec.Taints {
		if taint.Key == "karpenter.sh/disrupted" || taint.Key == "ToBeDeletedByClusterAutoscaler" {
			return model.Displacement{Cause: model.Tainted, Host: node.Name, Taint: taint.Key}
		}
	}
	return model.Displacement{}
}

// placementMatters reports whether a decision could depend on which zones work. A cluster at rest
// is spared the walk over every Node.
func placementMatters(s *model.Snapshot) bool {
	for _, shard := range s.Shards {
		for i, m := range shard.Members {
			sharesZone := slices.ContainsFunc(shard.Members[:i], func(other *model.Member) bool { return other.Zone == m.Zone })
			if !m.IsUp() || m.Zone != "" && sharesZone {
				return true
			}
		}
	}
	return false
}

// findZones fills in the working zones of the blueprints. With leases it also skips Nodes
// that have gone silent but are still marked ready.
func (h *hosts) findZones(ctx context.Context, s *model.Snapshot, leases bool) error {
	if s.Desired == nil {
		return nil
	}
	nodes, err := kube.All[*corev1.Node](ctx, h.Kube.Cached(), types.NamespacedName{})
	if err != nil {
		return err
	}
	for _, blueprint := range slices.Compact([]*model.Blueprint{s.Desired, s.Proven}) {
		for _, node := range nodes {
			zone := node.Labels[corev1.LabelTopologyZone]
			if zone == "" || slices.Contains(blueprint.Zones, zone) || !takes(node, blueprint.Template) {
				continue
			}
			state := h.states[node.Name]
			if leases {
				if state, err = h.state(ctx, node.Name); err != nil {
					return err
				}
			}
			if state == hostAlive {
				blueprint.Zones = append(blueprint.Zones, zone)
			}
		}
		slices.Sort(blueprint.Zones)
	}
	return nil
}

// takes reports whether a pod of the template could run on the Node, capacity aside.
func takes(node *corev1.Node, template *v1alpha1.MemberTemplate) bool {
	if !isReady(node) || maintenance(node).Cause != model.MayStay {
		return false
	}
	if placement := template.Placement; placement != nil {
		if len(placement.Zones) > 0 && !slices.Contains(placement.Zones, node.Labels[corev1.LabelTopologyZone]) {
			return false
		}
		for key, wanted := range placement.NodeSelector {
			if value, found := node.Labels[key]; !found || value != wanted {
				return false
			}
		}
	}
	var tolerations []corev1.Toleration
	if template.Pod != nil {
		tolerations = template.Pod.Tolerations
	}
	_, repelled := scheduling.FindMatchingUntoleratedTaint(logr.Discard(), node.Spec.Taints, tolerations, func(taint *corev1.Taint) bool {
		arm := taint.Key == corev1.LabelArchStable && taint.Value == "arm64" && taint.Effect == corev1.TaintEffectNoSchedule
		return taint.Effect != corev1.TaintEffectPreferNoSchedule && !arm
	}, false)
	return !repelled
}
