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
	found := k.findingOn(m)
	if agreed := k.memo.recorded[m.Name]; agreed != nil && *agreed == found {
		return
	}
	node, pod := k.recordedNode(m, &found), k.recordedPod(m, &found)
	if node == nil && pod == nil {
		k.memo.recorded[m.Name] = new(found)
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

func (k *keeper) recordedNode(m *model.Member, f *finding) *v1alpha1.ValkeyNode {
	labels, notes := edit{values: m.Node.Labels}, edit{values: m.Node.Annotations}
	labels.set(v1alpha1.LabelManagedBy, v1alpha1.ManagerName)
	labels.set(v1alpha1.LabelInstance, k.Cluster.Name)
	if m.Pod != nil {
		notes.set(v1alpha1.AnnotationPodUID, string(m.Pod.UID))
	}
	if f.notesPort {
		notes.set(v1alpha1.AnnotationPort, k.Exposure.PortNote(m))
	}
	if f.up {
		noteAnswer(m, f, &labels, &notes)
	}
	if !labels.changed && !notes.changed && !f.joined {
		return nil
	}
	node := *m.Node
	node.Labels, node.Annotations = labels.values, notes.values
	if f.joined {
		node.Spec.Lifecycle = v1alpha1.LifecycleActive
	}
	return &node
}

func noteAnswer(m *model.Member, f *finding, labels, notes *edit) {
	if notes.values[v1alpha1.AnnotationNodeID] == "" {
		notes.set(v1alpha1.AnnotationNodeID, string(m.ID))
		notes.set(v1alpha1.AnnotationAddress, m.Addr.Addr().String())
		notes.set(v1alpha1.AnnotationHost, m.Host)
	}
	labels.set(v1alpha1.LabelZone, f.zone)
	labels.set(v1alpha1.LabelSynced, strconv.FormatBool(f.protected))
	labels.set(v1alpha1.LabelRole, f.role)
	notes.set(v1alpha1.AnnotationSlotCount, strconv.Itoa(f.slotCount))
	notes.set(v1alpha1.AnnotationSlots, f.slots)
	if f.acl.Revision != "" && !model.SameRevision(notes.values[v1alpha1.AnnotationACL], f.acl) {
		notes.set(v1alpha1.AnnotationACL, model.ACLMark(f.acl))
	}
	if f.certificate != "" {
		notes.set(v1alpha1.AnnotationTLS, f.certificate)
	}
}

const joinedMark = " joined"

func (k *keeper) recordedPod(m *model.Member, f *finding) *corev1.Pod {
	if m.Pod == nil || m.Stage.Stopping() {
		return nil
	}
	pod := render.Decorate(k.Cluster, m.Node, m.Pod)
	decorated := pod != nil
	if !decorated {
		pod = m.Pod
	}
	labels, notes := edit{values: pod.Labels}, edit{values: pod.Annotations}
	if f.up {
		labels.set(v1alpha1.LabelSynced, strconv.FormatBool(f.protected))
	}
	refresh := notes.values[v1alpha1.AnnotationRefresh]
	if !strings.HasPrefix(refresh, f.files) {
		refresh = f.files
	}
	// Any change to the pod makes the kubelet probe it now, not at the next period.
	if !f.ready && f.couldBeReady && !strings.Contains(refresh, joinedMark) {
		refresh += joinedMark
	}
	notes.set(v1alpha1.AnnotationRefresh, refresh)
	// A copy of the pod, as a backup tool makes one, then shows by having another UID. Until the
	// pod is ready it is not worth a write of its own.
	if f.ready || decorated || labels.changed || notes.changed {
		notes.set(v1alpha1.AnnotationPodUID, string(pod.UID))
	}
	if !decorated && !labels.changed && !notes.changed {
		return nil
	}
	after := *pod
	after.Labels, after.Annotations = labels.values, notes.values
	return &after
}
