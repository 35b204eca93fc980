package upkeep

import (
	"context"
	"maps"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// mostSlotText keeps a badly fragmented shard from bloating its ValkeyNode.
const mostSlotText = 4096

// edit changes a shared map by copying it at the first difference.
type edit struct {
	values  map[string]string
	changed bool
}

func (e *edit) set(key, value string) {
	if e.values[key] == value {
		return
	}
	if !e.changed {
		copied := make(map[string]string, len(e.values)+4)
		maps.Copy(copied, e.values)
		e.values, e.changed = copied, true
	}
	if e.values[key] = value; value == "" {
		delete(e.values, key)
	}
}

// record notes what was seen of the member. Its chore updates the member, so that an action
// later in the pass patches the newest version.
func (k *keeper) record(m *model.Member) {
	if m.Health == model.Dead || m.Stage.Retired() && !m.Owns() {
		return
	}
	node, pod := k.recordedNode(m), k.recordedPod(m)
	if node == nil && pod == nil {
		return
	}
	k.due.Records = append(k.due.Records, func(ctx context.Context, api kube.API) error {
		if node != nil {
			if err := api.Patch(ctx, m.Node, node); err != nil {
				return err
			}
			m.Node = node
		}
		if pod != nil {
			if err := api.Relabel(ctx, m.Pod, pod); err != nil {
				return client.IgnoreNotFound(err)
			}
			m.Pod = pod
		}
		return nil
	})
}

// protected reports whether the shard's budget must count the member. A replica whose primary is
// down has no link, but may be the last copy.
func protected(m *model.Member) string {
	return strconv.FormatBool(m.Synced() || m.Owns() || m.Copy.Promotable() && !m.Shard.Primary.IsUp())
}

func (k *keeper) recordedNode(m *model.Member) *v1alpha1.ValkeyNode {
	labels, notes := edit{values: m.Node.Labels}, edit{values: m.Node.Annotations}
	labels.set(v1alpha1.LabelManagedBy, v1alpha1.ManagerName)
	labels.set(v1alpha1.LabelInstance, k.Cluster.Name)
	if m.Pod != nil {
		notes.set(v1alpha1.AnnotationPodUID, string(m.Pod.UID))
	}
	// The note is what has later passes look, so it stays on a member that may still announce its port.
	if k.Exposure != nil && (k.Exposure.Port(m) != 0 || m.IsUp() && !model.ThroughService(&m.Line)) {
		notes.set(v1alpha1.AnnotationPort, k.Exposure.PortNote(m))
	}
	if m.IsUp() {
		k.noteAnswer(m, &labels, &notes)
	}
	joined := m.Stage == model.Joining && m.Synced() && len(k.Unowned) == 0
	if !labels.changed && !notes.changed && !joined {
		return nil
	}
	node := *m.Node
	node.Labels, node.Annotations = labels.values, notes.values
	if joined {
		node.Spec.Lifecycle = v1alpha1.LifecycleActive
	}
	return &node
}

func (k *keeper) noteAnswer(m *model.Member, labels, notes *edit) {
	if notes.values[v1alpha1.AnnotationNodeID] == "" {
		notes.set(v1alpha1.AnnotationNodeID, string(m.ID))
		notes.set(v1alpha1.AnnotationAddress, m.Addr.Addr().String())
		notes.set(v1alpha1.AnnotationHost, m.Host)
	}
	labels.set(v1alpha1.LabelZone, m.Zone)
	labels.set(v1alpha1.LabelSynced, protected(m))
	switch {
	case m.Line.Replica:
		labels.set(v1alpha1.LabelRole, v1alpha1.RoleReplica)
	case m.Leads():
		labels.set(v1alpha1.LabelRole, v1alpha1.RolePrimary)
	default:
		labels.set(v1alpha1.LabelRole, "")
	}
	notes.set(v1alpha1.AnnotationSlotCount, strconv.Itoa(m.Slots.Count()))
	slots := m.Slots.String()
	if len(slots) > mostSlotText {
		slots = ""
	}
	notes.set(v1alpha1.AnnotationSlots, slots)
	if k.HoldsACL(m) && !model.SameRevision(notes.values[v1alpha1.AnnotationACL], m.Report.ACL) {
		notes.set(v1alpha1.AnnotationACL, model.ACLMark(m.Report.ACL))
	}
	if m.ServesCertificate {
		notes.set(v1alpha1.AnnotationTLS, k.Keys.TLS.Revision)
	}
}

const joinedMark = " joined"

func (k *keeper) recordedPod(m *model.Member) *corev1.Pod {
	if m.Pod == nil || m.Stage.Stopping() {
		return nil
	}
	pod := render.Decorate(k.Cluster, m.Node, m.Pod)
	decorated := pod != nil
	if !decorated {
		pod = m.Pod
	}
	labels, notes := edit{values: pod.Labels}, edit{values: pod.Annotations}
	if m.IsUp() {
		labels.set(v1alpha1.LabelSynced, protected(m))
	}
	refresh := notes.values[v1alpha1.AnnotationRefresh]
	if files := k.FileRevisions(); k.Keys.Complete() && !strings.HasPrefix(refresh, files) {
		refresh = files
	}
	// Any change to the pod makes the kubelet probe it now, not at the next period.
	if !m.Ready && m.KnowsSlotMap() && !strings.Contains(refresh, joinedMark) {
		refresh += joinedMark
	}
	notes.set(v1alpha1.AnnotationRefresh, refresh)
	// A copy of the pod, as a backup tool makes one, then shows by having another UID. Until the
	// pod is ready it is not worth a write of its own.
	if m.Ready || decorated || labels.changed || notes.changed {
		notes.set(v1alpha1.AnnotationPodUID, string(pod.UID))
	}
	if !decorated && !labels.changed && !notes.changed {
		return nil
	}
	after := *pod
	after.Labels, after.Annotations = labels.values, notes.values
	return &after
}
