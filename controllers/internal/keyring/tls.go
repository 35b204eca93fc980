package keyring

import (
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/certs"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

const (
	caKey       = "ca.crt"
	previousKey = "previous.crt"
)

// TLS is the material in force, and what the user's Secret would make of it. Pods mount a
// copy, so that a broken or untrusted edit reaches no member and stops no replacement.
type TLS struct {
	Enabled bool
	// Secret is the copy. It is nil until the user's Secret has once been valid.
	Secret   *corev1.Secret
	Revision string
	Leaf     []byte
	Expiry   time.Time
	Trust    admin.Trust

	// Next is the data that the copy should get, or nil if it is current.
	Next map[string][]byte
	// Invalid says what is wrong with the user's Secret; Untrusted, why it cannot be applied.
	Invalid   string
	Untrusted string
}

// CAFile is the name of the CA bundle of one revision. A member that has loaded that file has
// the whole revision, since the kubelet swaps a volume's files at once.
func CAFile(revision string) string { return "ca-" + revision + ".crt" }

// NewTLS reads the copy and the user's Secret. Either may be nil.
func NewTLS(cluster *v1alpha1.ValkeyCluster, copied, users *corev1.Secret, now time.Time) TLS {
	if cluster.Spec.TLS == nil {
		return TLS{}
	}
	host := render.ServiceHost(cluster, menu.ClusterDomain(cluster))
	t := TLS{Enabled: true, Secret: copied}
	inForce, intact := t.readCopy(host)

	wanted, err := certs.FromSecret(users, cluster.Spec.TLS.SecretRef, host)
	switch {
	case err != nil:
		t.Invalid = err.Error()
	case !intact:
		t.Next = copyData(wanted, wanted)
	case wanted != inForce:
		if next, err := certs.NextAt(inForce, wanted, now); err != nil {
			t.Untrusted = "Secret " + cluster.Spec.TLS.SecretRef + " is not applied: " + err.Error()
		} else {
			t.Next = copyData(next, inForce)
		}
	}
	return t
}

// readCopy reports whether the copy is as the operator wrote it.
func (t *TLS) readCopy(host string) (certs.Material, bool) {
	if t.Secret == nil {
		return certs.Material{}, false
	}
	data := t.Secret.Data
	m := certs.Material{Cert: string(data[corev1.TLSCertKey]), Key: string(data[corev1.TLSPrivateKeyKey]), CA: string(data[caKey])}
	t.Trust = admin.Trust{ServerName: host, RootsPEM: m.CA, PinnedPEM: string(data[previousKey])}
	if m.CA == "" || string(data[CAFile(m.Revision())]) != m.CA {
		return m, false
	}
	t.Revision, t.Leaf, t.Expiry = m.Revision(), m.LeafDER(), m.Expiry()
	t.Trust.PinnedPEM += m.LeafPEM()
	return m, true
}

// InForce reports whether the copy is whole.
func (t *TLS) InForce() bool { return t.Revision != "" }

func copyData(m, previous certs.Material) map[string][]byte {
	return map[string][]byte{
		corev1.TLSCertKey:       []byte(m.Cert),
		corev1.TLSPrivateKeyKey: []byte(m.Key),
		caKey:                   []byte(m.CA),
		CAFile(m.Revision()):    []byte(m.CA),
		previousKey:             []byte(previous.LeafPEM()),
	}
}
