package upkeep

import (
	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// finding is all that a member's ValkeyNode and pod are to say of it, and the versions of those and of its cluster.
// While it stays the same, objects that agreed with it need no second look.
type finding struct {
	node, pod  string
	generation int64

	// port is noted only if notesPort.
	port      uint16
	notesPort bool
	joined    bool
	// files are the revisions that its pod is to have, or nothing while some are not known.
	files string
	// ready is Kubernetes' word, and couldBeReady is true once its probe would pass.
	ready, couldBeReady bool

	// The rest is known only of a member that is up.
	up          bool
	protected   bool
	zone, role  string
	slots       string
	slotCount   int
	acl         admin.ACLState
	certificate string
}

// mostSlotText keeps a badly fragmented shard from bloating its ValkeyNode.
const mostSlotText = 4096

func (k *keeper) findingOn(m *model.Member) finding {
	f := finding{node: m.Node.ResourceVersion, generation: k.Cluster.Generation, ready: m.Ready, couldBeReady: m.KnowsSlotMap(), up: m.IsUp()}
	f.joined = m.Stage == model.Joining && m.Synced() && len(k.Unowned) == 0
	if m.Pod != nil {
		f.pod = m.Pod.ResourceVersion
	}
	if k.Keys.Complete() {
		f.files = k.files
	}
	// The note is what has later passes look, so it stays on a member that may still announce its port.
	if k.Exposure != nil {
		f.port = k.Exposure.Port(m)
		f.notesPort = f.port != 0 || f.up && !model.ThroughService(&m.Line)
	}
	if !f.up {
		return f
	}
	// A replica whose primary is down has no link, but may be the last copy, so the shard's budget must count it.
	f.protected = m.Synced() || m.Owns() || m.Copy.Promotable() && !m.Shard.Primary.IsUp()
	f.zone, f.slots, f.slotCount = m.Zone, m.Slots.String(), m.Slots.Count()
	if len(f.slots) > mostSlotText {
		f.slots = ""
	}
	if m.Line.Replica {
		f.role = v1alpha1.RoleReplica
	} else if m.Leads() {
		f.role = v1alpha1.RolePrimary
	}
	if k.HoldsACL(m) {
		f.acl = m.Report.ACL
	}
	if m.ServesCertificate {
		f.certificate = k.Keys.TLS.Revision
	}
	return f
}
