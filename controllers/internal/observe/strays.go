package observe

import (
	"context"
	"errors"
	"net/netip"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// findStrays lists the members that an earlier cluster of this name left, and what is to become of each.
func (v *survey) findStrays(ctx context.Context, objects *Objects) {
	s, cluster := v.s, objects.Cluster
	for _, node := range objects.Unowned {
		if node.Spec.ClusterName == cluster.Name && model.Abandoned(node, cluster.Name, cluster) {
			stray := model.Stray{Name: node.Name, Node: node}
			if pod := objects.Pods[node.Name]; pod != nil && (metav1.IsControlledBy(pod, node) || model.Abandoned(pod, cluster.Name, node) || isPodOf(pod, node)) {
				stray.Pod = pod
			}
			s.Strays = append(s.Strays, stray)
		}
	}
	for name, pod := range objects.Pods {
		if metav1.GetControllerOfNoCopy(pod) != nil || !model.Abandoned(pod, cluster.Name, pod) {
			continue
		}
		// A member's own pod may have lost its owner. Another of that name is a copy.
		isMembers := slices.ContainsFunc(s.Members, func(m *model.Member) bool { return m.Pod == pod })
		if !isMembers && !slices.ContainsFunc(objects.Unowned, func(node *v1alpha1.ValkeyNode) bool { return node.Name == name }) {
			s.Strays = append(s.Strays, model.Stray{Name: name, Pod: pod})
		}
	}
	if len(s.Strays) > 0 {
		slices.SortFunc(s.Strays, func(a, b model.Stray) int { return strings.Compare(a.Name, b.Name) })
		v.FanOut(len(s.Strays), func(i int) { s.Strays[i].Fate, s.Strays[i].Doubt = v.fateOf(ctx, s.Strays[i].Node, s.Strays[i].Pod) })
	}
}

// fateOf never dials a copy's recorded address: the original may be running there, for another namespace.
func (v *survey) fateOf(ctx context.Context, node *v1alpha1.ValkeyNode, pod *corev1.Pod) (fate model.Fate, doubt string) {
	if node == nil {
		madeAs := pod.Annotations[v1alpha1.AnnotationPodUID]
		if madeAs != "" && madeAs != string(pod.UID) || ended(pod) {
			return model.Defunct, ""
		}
		return model.Unproven, "it has no ValkeyNode"
	}
	id := admin.NodeID(node.Annotations[v1alpha1.AnnotationNodeID])
	if pod == nil || id == "" || !isPodOf(pod, node) {
		return model.Defunct, ""
	}
	up := model.Where(v.s.Members, (*model.Member).IsUp)
	if model.First(up, func(m *model.Member) bool { return m.View.Find(id) != nil }) != nil {
		return model.Proven, ""
	}
	if ended(pod) {
		return model.Defunct, ""
	}
	ip, err := netip.ParseAddr(pod.Status.PodIP)
	if err != nil || !v.dialable() {
		return model.Unproven, "it cannot be asked yet"
	}
	target := v.s.Target(&model.Member{ID: id, Addr: netip.AddrPortFrom(ip, admin.ClientPort)})
	report, err := v.Valkey.Inspect(ctx, target)
	seeded := model.First(up, func(m *model.Member) bool { return m.Report.Cluster.SlotsAssigned > 0 }) != nil
	switch {
	case errors.Is(err, admin.ErrAuth) && !seeded && v.admitsReloadUser(ctx, target):
	case err != nil:
		return model.Unproven, describeSilence(err)
	case report.Cluster.SlotsAssigned > 0 && seeded:
		return model.Unproven, "it is part of another Valkey cluster"
	}
	return model.Proven, ""
}

// admitsReloadUser proves a server that missed a change of the operator's password. That user may only
// load the ACL file, so a refusal of the command is what shows that it got in.
func (v *survey) admitsReloadUser(ctx context.Context, target admin.Target) bool {
	target.User, target.Password = admin.ReloadUser, v.s.Keys.Reload
	_, err := v.Valkey.Inspect(ctx, target)
	return notPermitted(err)
}
