package observe

import (
	"cmp"
	"context"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

// ambientMesh marks a pod whose traffic Istio passes through a proxy on its Node.
const ambientMesh = "ambient.istio.io/redirection"

// linkOutlives is how long a busy replica may take to notice that its primary's process has ended.
const linkOutlives = 2 * time.Second

// Tripwires are the operator's idle connections to one cluster's primaries.
type Tripwires map[admin.NodeID]admin.Tripwire

// State is that of the wire to a node, at this instant.
func (t Tripwires) State(id admin.NodeID) admin.WireState {
	if wire := t[id]; wire != nil {
		return wire.State()
	}
	return admin.Slack
}

// Closed reports whether some primary's process seems to have ended.
func (t Tripwires) Closed() bool {
	for _, wire := range t {
		if wire.State() == admin.Closed {
			return true
		}
	}
	return false
}

// Tripped reports whether some primary seems to be gone.
func (t Tripwires) Tripped() bool {
	for _, wire := range t {
		if wire.State().Tripped() {
			return true
		}
	}
	return false
}

// Remove takes them all down.
func (t Tripwires) Remove() {
	for _, wire := range t {
		wire.Remove()
	}
	clear(t)
}

// read comes before any member is asked, so that an answer is newer than the wire's state and overrules it.
func (t Tripwires) read(members []*model.Member) {
	var alarmed []int32
	for _, m := range members {
		if m.Wire = t.State(m.ID); m.Wire.Tripped() {
			alarmed = append(alarmed, m.Node.Spec.ShardIndex)
		}
	}
	if len(alarmed) == 0 {
		return
	}
	for _, m := range members {
		m.Bystander = m.Node.Labels[v1alpha1.LabelRole] == v1alpha1.RoleReplica && !slices.Contains(alarmed, m.Node.Spec.ShardIndex)
	}
}

// keepWatch takes testimony about the primaries whose wires have tripped, and wires those that lack one.
func (v *survey) keepWatch(ctx context.Context, memo *Memo) {
	if v.Lookout == nil {
		return
	}
	v.takeTestimony(ctx)
	if memo.Tripwires == nil {
		memo.Tripwires = Tripwires{}
	}
	wires, refuted := memo.Tripwires, v.refutedWires(memo)
	for id, wire := range wires {
		if !v.keepsWire(id) || slices.Contains(refuted, id) {
			wire.Remove()
			delete(wires, id)
		}
	}
	for _, m := range v.s.Owners {
		// With no replica there is nobody to promote, and a full server has no connection to spare.
		if wires[m.ID] == nil && m.IsUp() && len(m.Shard.Members) > 1 && !m.Report.Full {
			wake, cluster := v.Wake, client.ObjectKeyFromObject(v.s.Cluster)
			wires[m.ID] = v.Lookout.SetTripwire(m.Addr, func() {
				memo.interrupter.interrupt()
				wake(cluster)
			})
		}
	}
}

// refutedWires returns the primaries whose replicas have stayed linked well after the wire was closed. Something
// else than the end of the process closed it, so it must not count when those links break later.
func (v *survey) refutedWires(memo *Memo) (refuted []admin.NodeID) {
	before := memo.contradicted
	memo.contradicted = nil
	for _, m := range v.s.Owners {
		linked := func(replica *model.Member) bool { return replica.Follows(m) && replica.Report.Replication.LinkUp }
		if m.Wire != admin.Closed || model.First(m.Shard.Members, linked) == nil {
			continue
		}
		if memo.contradicted == nil {
			memo.contradicted = map[admin.NodeID]time.Time{}
		}
		if memo.contradicted[m.ID] = cmp.Or(before[m.ID], v.s.Now); v.s.Now.Sub(memo.contradicted[m.ID]) >= linkOutlives {
			refuted = append(refuted, m.ID)
		}
	}
	return refuted
}

func (v *survey) keepsWire(id admin.NodeID) bool {
	switch m := model.First(v.s.Members, func(m *model.Member) bool { return m.ID == id }); {
	case m == nil:
		return false
	case m.IsUp():
		return m.Owns() && m.Wire == admin.Intact
	default:
		// A look that nobody answers finds no primaries, and a wire that has tripped cannot be set again.
		return m.Owns() || !v.s.Mapped()
	}
}

func (v *survey) takeTestimony(ctx context.Context) {
	var missing []*model.Member
	var ids []admin.NodeID
	for i, m := range v.s.Members {
		if m.Wire.Tripped() && m.Owns() && m.Silent() && !signOfLife(v.errs[i]) {
			m.Testimonies, m.Proxied = map[*model.Member]admin.Testimony{}, proxied(m.Pod)
			missing, ids = append(missing, m), append(ids, m.ID)
		}
	}
	if len(missing) == 0 {
		return
	}
	witnesses := model.Where(v.s.Members, func(w *model.Member) bool {
		return w.IsUp() && (w.Owns() || slices.ContainsFunc(missing, func(m *model.Member) bool { return m.Shard == w.Shard }))
	})
	said := make([]map[admin.NodeID]admin.Testimony, len(witnesses))
	v.FanOut(len(witnesses), func(i int) {
		// One that fails to testify has not agreed, which is all that a rule needs to know.
		said[i], _ = v.Lookout.Testify(ctx, v.s.Target(witnesses[i]), ids)
	})
	for i, witness := range witnesses {
		for _, m := range missing {
			if testimony, given := said[i][m.ID]; given {
				m.Testimonies[witness] = testimony
			}
		}
	}
}

// proxied reports whether the pod has a container that the operator did not give it, or is in a mesh that needs none.
func proxied(pod *corev1.Pod) bool {
	injected := func(c corev1.Container) bool { return c.Name != render.ContainerName && c.Name != render.ExporterName }
	return pod == nil || pod.Annotations[ambientMesh] == "enabled" ||
		slices.ContainsFunc(pod.Spec.Containers, injected) || slices.ContainsFunc(pod.Spec.InitContainers, injected)
}
