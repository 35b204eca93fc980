package status

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
)

const (
	expiryWarning = 14 * 24 * time.Hour
	// disputeGrace keeps Ready from flickering when a pass happens to straddle a failover.
	disputeGrace = 3 * time.Second
)

// Reasons that other code looks at.
const (
	reasonApplying   = "Applying"
	reasonBlocked    = "Blocked"
	reasonUnresolved = "Unresolved"
	reasonACLInvalid = "ACLInvalid"
	reasonTLSInvalid = "SecretInvalid"
	reasonUntrusted  = "SecretUntrusted"
	reasonExpiring   = "CertificateExpiring"
	reasonExpired    = "CertificateExpired"
	reasonUnserved   = "SlotsUnserved"
)

type condition struct {
	kind            string
	status          metav1.ConditionStatus
	reason, message string
}

func (c condition) holds() bool { return c.status == metav1.ConditionTrue }

func yes(kind, reason, message string) condition {
	return condition{kind, metav1.ConditionTrue, reason, message}
}

func no(kind, reason, message string) condition {
	return condition{kind, metav1.ConditionFalse, reason, message}
}

func serves(m *model.Member) bool {
	return m.IsUp() && m.Report.Cluster.OK && !m.Failed || m.Silent() && m.Vouched
}

// SlotsServed counts the slots whose owner works.
func SlotsServed(s *model.Snapshot) int {
	served := 0
	for _, m := range s.Owners {
		if serves(m) {
			served += m.Slots.Count()
		}
	}
	if since := model.FindTimer(s.Cluster, model.DisputeTimer); since == nil || s.Now.Sub(since.Time.Time) < disputeGrace {
		served += s.Disputed.Count()
	}
	return served
}

func ready(s *model.Snapshot) condition {
	const kind = v1alpha1.ConditionReady
	served := SlotsServed(s)
	if served == admin.SlotCount {
		return yes(kind, "SlotsServed", "every slot is served")
	}
	if !s.Seeded || s.TargetSpec != nil && s.Served() {
		return no(kind, "Forming", "the cluster is forming")
	}
	if m := model.First(s.Members, func(m *model.Member) bool { return m.Health == model.Unreachable }); m != nil && len(s.Owners) == 0 {
		return condition{kind, metav1.ConditionUnknown, "NoAnswer", "no member answers the operator; " + m.Name + ": " + m.Trouble}
	}
	message := fmt.Sprintf("%d of %d slots are served", served, admin.SlotCount)
	if m := model.First(s.Owners, func(m *model.Member) bool { return !serves(m) }); m != nil {
		message += fmt.Sprintf("; shard %d has no working primary", m.Shard.Index)
	}
	return no(kind, reasonUnserved, message)
}

func degraded(s *model.Snapshot) condition {
	const kind = v1alpha1.ConditionDegraded
	for _, shard := range s.Shards {
		if copies := shard.Copies(); copies < s.Size() && (shard.Primary.Owns() || s.Seeded && len(s.Unowned) > 0) {
			return yes(kind, "ReplicasMissing", fmt.Sprintf("shard %d has %d of %d synced copies", shard.Index, copies, s.Size()))
		}
	}
	return no(kind, "ReplicasSynced", "no shard lacks a synced replica")
}

func progressing(s *model.Snapshot, decision *plan.Decision, upkeep string, forming bool) condition {
	const kind = v1alpha1.ConditionProgressing
	switch {
	case upkeep != "":
		return yes(kind, reasonBlocked, upkeep)
	case decision.Wait.Blocked:
		return yes(kind, reasonBlocked, decision.Wait.Reason)
	case decision.Step.Action != nil:
		return yes(kind, "Working", decision.Step.Reason)
	case decision.Wait.Reason != "":
		return yes(kind, "Waiting", decision.Wait.Reason)
	case forming:
		return yes(kind, "Waiting", "the cluster is forming")
	case int(s.Cluster.Spec.Shards) != s.ShardCount || int(s.Cluster.Spec.ReplicasPerShard) != s.Replicas:
		return yes(kind, "Waiting", "the cluster has formed, and is to change size")
	}
	return no(kind, "Settled", "nothing is left to do")
}

func resolved(s *model.Snapshot) condition {
	if s.Wish.MenuProblem != "" {
		return no(v1alpha1.ConditionResolved, reasonUnresolved, s.Wish.MenuProblem)
	}
	return yes(v1alpha1.ConditionResolved, "Resolved", "the image is "+s.Wish.Template.Image)
}

func aclApplied(s *model.Snapshot, decision *plan.Decision) condition {
	const kind, kept = v1alpha1.ConditionACLApplied, "; the last good ACL stays in force"
	// One that does not answer now has been seen with the revision, or has not.
	seen := func(m *model.Member) bool {
		noted := model.SameRevision(m.Node.Annotations[v1alpha1.AnnotationACL], admin.ACLState{Revision: s.Keys.ACL.Revision})
		return s.HoldsACL(m) || !m.IsUp() && (noted || m.ID == "") || !m.Present()
	}
	switch {
	case s.Wish.MenuProblem != "":
		return no(kind, "ConfigUnresolved", "the config does not resolve"+kept)
	case s.Wish.ACLProblem != "":
		return no(kind, reasonACLInvalid, s.Wish.ACLProblem+kept)
	case decision.ACLRefusal != "":
		return no(kind, reasonACLInvalid, "Valkey refuses the users: "+decision.ACLRefusal+kept)
	case s.Wish.UserLines != s.Keys.UserLines || !s.AllRunning(seen) || model.First(s.Members, (*model.Member).Started) == nil:
		return no(kind, reasonApplying, "not every member holds the current ACL yet")
	}
	return yes(kind, "Applied", "every member holds the current ACL")
}

func tlsReady(s *model.Snapshot) condition {
	const kind = v1alpha1.ConditionTLSReady
	tls := &s.Keys.TLS
	if !tls.Enabled {
		return yes(kind, "NotUsed", "the cluster does not use TLS")
	}
	// A newcomer boots with the material in force, and is checked a moment later.
	seen := func(m *model.Member) bool {
		return m.Node.Annotations[v1alpha1.AnnotationTLS] == tls.Revision || m.ServesCertificate || !m.Present() ||
			s.TargetSpec == nil && m.Node.Annotations[v1alpha1.AnnotationTLS] == ""
	}
	expiry := tls.Expiry.UTC().Format(time.RFC3339)
	switch {
	case tls.Invalid != "":
		return no(kind, reasonTLSInvalid, tls.Invalid)
	case tls.Untrusted != "":
		return no(kind, reasonUntrusted, tls.Untrusted)
	case tls.Next != nil || !s.AllRunning(seen):
		return no(kind, reasonApplying, "not every member serves the current certificate yet")
	case s.Now.After(tls.Expiry):
		return no(kind, reasonExpired, "the certificate of Secret "+s.Cluster.Spec.TLS.SecretRef+" expired at "+expiry)
	case tls.Expiry.Sub(s.Now) < expiryWarning:
		return yes(kind, reasonExpiring, "the certificate of Secret "+s.Cluster.Spec.TLS.SecretRef+" expires soon, at "+expiry)
	}
	return yes(kind, "Serving", "every member serves the current certificate, valid until "+expiry)
}

func zoneResilient(s *model.Snapshot) condition {
	const kind = v1alpha1.ConditionZoneResilient
	if !s.Mapped() {
		return condition{kind, metav1.ConditionUnknown, "SlotsUnowned", "not every slot has a known primary"}
	}
	primaries := map[string]int{}
	for _, primary := range s.Owners {
		primaries[primary.Zone]++
		copies := primary.Shard.Members
		elsewhere := func(m *model.Member) bool { return m.Synced() && m.Zone != primary.Zone }
		if model.First(copies, elsewhere) != nil {
			continue
		}
		message := fmt.Sprintf("every copy of shard %d is in %s", primary.Shard.Index, zoneName(primary.Zone))
		sameHost := func(m *model.Member) bool { return !m.Synced() || m.Host == primary.Host }
		if s.Replicas > 0 && model.Count(copies, sameHost) == len(copies) {
			message += ", on Node " + primary.Host
		}
		return no(kind, "ShardInOneZone", message)
	}
	for _, zone := range slices.Sorted(maps.Keys(primaries)) {
		if 2*primaries[zone] >= len(s.Owners) {
			return no(kind, "PrimariesInOneZone", fmt.Sprintf(
				"%s has %d of %d primaries, so its loss would need the operator", zoneName(zone), primaries[zone], len(s.Owners)))
		}
	}
	return yes(kind, "Spread", "the cluster survives the loss of any one zone")
}

func zoneName(zone string) string { return cmp.Or(zone, "Nodes with no zone label") }
