package valkeyfake

import (
	"crypto/x509"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
)

const tlsConf = `port 0
tls-port 6379
tls-cluster yes
tls-replication yes
tls-auth-clients no
tls-cert-file /tls.crt
tls-key-file /tls.key
tls-ca-cert-file /ca.crt`

func authority(name string) *testcert.Pair {
	return testcert.Must(testcert.NewCA(testcert.Spec{Name: name}))
}

// mount issues a leaf, and has new nodes and the operator trust ca alone.
func (l *lab) mount(ca *testcert.Pair, spec testcert.Spec) *testcert.Pair {
	spec.DNSNames = []string{"cache.example"}
	leaf := testcert.Must(ca.Issue(spec))
	l.files["/tls.crt"], l.files["/tls.key"], l.files["/ca.crt"] = string(leaf.CertPEM), string(leaf.KeyPEM), string(ca.CertPEM)
	l.trust = admin.Trust{ServerName: "cache.example", RootsPEM: string(ca.CertPEM)}
	return leaf
}

func TestTheOperatorVerifiesCertificates(t *testing.T) {
	l := newLab(t, 1, tlsConf)
	leaf := l.mount(authority("a"), testcert.Spec{NotAfter: epoch.Add(time.Hour)})
	s := l.cluster(1, 1)
	ask := func(trust admin.Trust) error {
		target := l.at(s[0][0])
		target.TLS = trust
		return l.LoadACL(ctx, target)
	}
	l.Expect(l.Certificate(ctx, l.at(s[0][0]))).To(Equal(leaf.Cert.Raw))
	l.Expect(ask(admin.Trust{})).To(MatchError(admin.ErrUnreachable))
	l.Expect(ask(admin.Trust{ServerName: "other.example", RootsPEM: l.trust.RootsPEM})).To(MatchError(admin.ErrUntrusted))
	l.Expect(ask(admin.Trust{ServerName: "cache.example", RootsPEM: string(authority("b").CertPEM)})).To(MatchError(admin.ErrUntrusted))

	l.wait(time.Hour)
	l.Expect(ask(l.trust)).To(MatchError(admin.ErrUntrusted))
	l.trust.PinnedPEM = string(leaf.CertPEM)
	l.Expect(ask(l.trust)).To(Succeed())
	l.Expect(s[0][1].State().Source).NotTo(BeNil(), "open connections outlive the certificate")
	l.Expect(l.join(s).State().Peers).To(BeEmpty())
}

func TestANodeOfANewAuthorityJoinsOnceTheBundleIsLoaded(t *testing.T) {
	l := newLab(t, 1, tlsConf)
	before, after := authority("a"), authority("b")
	l.mount(before, testcert.Spec{})
	s := l.cluster(1, 0)
	leaf := l.mount(after, testcert.Spec{})
	l.files["/ca.crt"] += string(before.CertPEM)
	l.trust.RootsPEM = l.files["/ca.crt"]
	n := l.join(s)
	l.Expect(n.State().Peers).To(BeEmpty())

	l.Expect(l.set(s[0][0], admin.CAFile, "/later.crt")).To(MatchError(HaveSuffix("Unable to update TLS configuration. Check server logs.")))
	l.Expect(s[0][0].Certificate()).To(Equal(leaf.Cert.Raw), "the roll-back reads the old paths again")
	l.must(l.set(s[0][0], admin.CAFile, "/ca.crt"))
	l.settle()
	l.Expect(n.State().Peers).To(HaveLen(1))

	l.files["/tls.key"] = string(before.KeyPEM)
	l.Expect(l.set(n, admin.CAFile, "/ca.crt")).To(MatchError(HaveSuffix("Check server logs.")))
}

func TestTheBusNeedsClientUsageAndStreamsNeedTLS(t *testing.T) {
	l := newLab(t, 1, tlsConf)
	ca := authority("a")
	l.mount(ca, testcert.Spec{})
	s := l.cluster(1, 0)
	plain := l.join(s, "--tls-replication", "no")
	l.must(l.Replicate(ctx, l.at(plain), s[0][0].ID()))
	l.mount(ca, testcert.Spec{Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}})
	serverOnly := l.join(s)
	l.settle()
	l.Expect(plain.State().Synced).To(BeFalse())
	l.Expect(serverOnly.State().Peers).To(BeEmpty())
}
