package observe

import (
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/keyring"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// Memo saves a cluster's passes from resolving, rendering and verifying the same objects again.
// It also knows who hung last time, and what this operator has watched. Losing it only costs time.
type Memo struct {
	// Tripwires must be removed before the memo is dropped.
	Tripwires Tripwires
	// contradicted is since when a replica has been linked to each primary whose wire is closed.
	contradicted map[admin.NodeID]time.Time
	// Vigilant is that of the decision on the last glance, and cramped whether the last look found a member with little room.
	Vigilant, cramped bool
	// dangling is true if the last look found a meeting under way, and a member down. Its address may go to another cluster.
	dangling    bool
	interrupter interrupter

	dossiers dossiers
	hung     hung
	vigil    vigil
	backups  backupsMemo
	weighed  map[admin.NodeID]weighing

	wish     *model.Wish
	wishFor  specVersion
	wishRead []menuRead

	keys    *keyring.Keyring
	keysFor [2]string
	tlsFor  tlsInputs
	tlsAt   time.Time

	passwords passwordSecrets
}

type specVersion struct {
	uid        types.UID
	generation int64
}

type tlsInputs struct {
	spec                  specVersion
	copied, source, state string
	// names are those of a managed certificate, which may follow from more than the spec.
	names string
}

func versionOf(cluster *v1alpha1.ValkeyCluster) specVersion {
	return specVersion{cluster.UID, cluster.Generation}
}

func secretVersion(secret *corev1.Secret) string {
	if secret == nil {
		return ""
	}
	return secret.ResourceVersion
}

func (m *Memo) keysOf(objects *Objects, now time.Time) *keyring.Keyring {
	auth, state, copied := objects.OwnSecrets()
	keysFor := [2]string{secretVersion(auth), secretVersion(state)}
	source, tlsFor := objects.TLSSource, tlsInputs{spec: versionOf(objects.Cluster)}
	if tls := objects.Cluster.Spec.TLS; tls != nil {
		if tls.Managed {
			source, tlsFor.names = objects.own(source), strings.Join(keyring.CertificateNames(objects.Cluster), " ")
		}
		tlsFor.copied, tlsFor.source, tlsFor.state = secretVersion(copied), secretVersion(source), secretVersion(state)
	}
	switch {
	// Material that is refused today may be the only way out once the old has expired.
	case m.keys == nil || tlsFor != m.tlsFor || m.keys.TLS.Untrusted != "" && now.Sub(m.tlsAt).Abs() > time.Minute:
		m.tlsAt = now
		m.keys = keyring.New(auth, state, keyring.NewTLS(objects.Cluster, copied, source, state, now))
	case keysFor != m.keysFor:
		m.keys = keyring.New(auth, state, m.keys.TLS)
	}
	m.keysFor, m.tlsFor = keysFor, tlsFor
	return m.keys
}
