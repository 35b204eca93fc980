package status

import (
	"slices"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// reason is one thing that a condition can say.
type reason struct {
	condition string
	status    metav1.ConditionStatus
	name      string
	// alarming is true of one that is also a Warning Event.
	alarming bool
}

// reasons holds every one that define has made.
var reasons []reason

func define(condition string, status metav1.ConditionStatus, name string, alarming bool) reason {
	reasons = append(reasons, reason{condition, status, name, alarming})
	return reasons[len(reasons)-1]
}

const (
	yes, no, unknown = metav1.ConditionTrue, metav1.ConditionFalse, metav1.ConditionUnknown
	calm, alarming   = false, true
)

var (
	readySlotsServed   = define(v1alpha1.ConditionReady, yes, "SlotsServed", calm)
	readyForming       = define(v1alpha1.ConditionReady, no, "Forming", calm)
	readyNoAnswer      = define(v1alpha1.ConditionReady, unknown, "NoAnswer", calm)
	readySlotsUnserved = define(v1alpha1.ConditionReady, no, "SlotsUnserved", alarming)
	readyDeleting      = define(v1alpha1.ConditionReady, no, "Deleting", calm)

	degradedReplicasMissing = define(v1alpha1.ConditionDegraded, yes, "ReplicasMissing", calm)
	degradedReplicasSynced  = define(v1alpha1.ConditionDegraded, no, "ReplicasSynced", calm)

	progressBlocked  = define(v1alpha1.ConditionProgressing, yes, "Blocked", alarming)
	progressWorking  = define(v1alpha1.ConditionProgressing, yes, "Working", calm)
	progressWaiting  = define(v1alpha1.ConditionProgressing, yes, "Waiting", calm)
	progressSettled  = define(v1alpha1.ConditionProgressing, no, "Settled", calm)
	progressDeleting = define(v1alpha1.ConditionProgressing, yes, "Deleting", calm)

	configUnresolved = define(v1alpha1.ConditionResolved, no, "Unresolved", alarming)
	configResolved   = define(v1alpha1.ConditionResolved, yes, "Resolved", calm)

	aclConfigUnresolved = define(v1alpha1.ConditionACLApplied, no, "ConfigUnresolved", calm)
	aclInvalid          = define(v1alpha1.ConditionACLApplied, no, "ACLInvalid", alarming)
	aclApplying         = define(v1alpha1.ConditionACLApplied, no, "Applying", calm)
	aclApplied          = define(v1alpha1.ConditionACLApplied, yes, "Applied", calm)

	tlsNotUsed             = define(v1alpha1.ConditionTLSReady, yes, "NotUsed", calm)
	tlsSecretInvalid       = define(v1alpha1.ConditionTLSReady, no, "SecretInvalid", alarming)
	tlsSecretUntrusted     = define(v1alpha1.ConditionTLSReady, no, "SecretUntrusted", alarming)
	tlsApplying            = define(v1alpha1.ConditionTLSReady, no, "Applying", calm)
	tlsCertificateExpired  = define(v1alpha1.ConditionTLSReady, no, "CertificateExpired", alarming)
	tlsCertificateExpiring = define(v1alpha1.ConditionTLSReady, yes, "CertificateExpiring", alarming)
	tlsServing             = define(v1alpha1.ConditionTLSReady, yes, "Serving", calm)

	zonesSlotsUnowned       = define(v1alpha1.ConditionZoneResilient, unknown, "SlotsUnowned", calm)
	zonesShardInOneZone     = define(v1alpha1.ConditionZoneResilient, no, "ShardInOneZone", calm)
	zonesPrimariesInOneZone = define(v1alpha1.ConditionZoneResilient, no, "PrimariesInOneZone", calm)
	zonesSpread             = define(v1alpha1.ConditionZoneResilient, yes, "Spread", calm)
)

// Reasons lists the reasons that each of a cluster's conditions can have.
func Reasons() map[string][]string {
	names := map[string][]string{}
	for _, r := range reasons {
		names[r.condition] = append(names[r.condition], r.name)
	}
	return names
}

func isAlarming(c metav1.Condition) bool {
	return slices.Contains(reasons, reason{c.Type, c.Status, c.Reason, alarming})
}
