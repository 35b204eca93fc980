package certs_test

import (
	"crypto/rand"
	"crypto/rsa"
	"crypto/x509"
	"encoding/pem"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/certs"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
)

const host = "cache.shop.svc.cluster.local"

var (
	names = []string{host, "*." + host}
	oldCA = authority(testcert.Spec{Name: "old"})
	newCA = authority(testcert.Spec{Name: "new"})
)

func authority(spec testcert.Spec) *testcert.Pair { return testcert.Must(testcert.NewCA(spec)) }

func issue(ca *testcert.Pair, spec testcert.Spec) *testcert.Pair {
	if spec.DNSNames == nil {
		spec.DNSNames = names
	}
	return testcert.Must(ca.Issue(spec))
}

func material(leaf *testcert.Pair, bundle ...*testcert.Pair) certs.Material {
	m := certs.Material{Cert: string(leaf.CertPEM), Key: string(leaf.KeyPEM)}
	for _, ca := range bundle {
		m.CA += string(ca.CertPEM)
	}
	return m
}

func read(m certs.Material) (certs.Material, error) {
	files := map[string][]byte{"tls.crt": []byte(m.Cert), "tls.key": []byte(m.Key), "ca.crt": []byte(m.CA)}
	return certs.FromSecret(&corev1.Secret{Data: files}, "cache-tls", host)
}

func year(y int) time.Time { return time.Date(y, time.January, 1, 0, 0, 0, 0, time.UTC) }

func block(kind string, der []byte) string {
	return string(pem.EncodeToMemory(&pem.Block{Type: kind, Bytes: der}))
}

// selfSigned makes what testcert does not: an RSA certificate that is its own CA.
func selfSigned(t *testing.T, bits int, usage x509.KeyUsage) certs.Material {
	key, err := rsa.GenerateKey(rand.Reader, bits)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	template := &x509.Certificate{DNSNames: names, KeyUsage: usage, NotBefore: year(2000), NotAfter: year(2100)}
	der, err := x509.CreateCertificate(rand.Reader, template, template, key.Public(), key)
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	cert := block("CERTIFICATE", der)
	return certs.Material{Cert: cert, CA: cert, Key: block("RSA PRIVATE KEY", x509.MarshalPKCS1PrivateKey(key))}
}

func TestEachFaultOfASecretHasItsOwnMessage(t *testing.T) {
	g := NewWithT(t)
	good := material(issue(oldCA, testcert.Spec{}), oldCA)
	leaf := func(spec testcert.Spec) certs.Material { return material(issue(oldCA, spec), oldCA) }
	middle := testcert.Must(oldCA.IssueCA(testcert.Spec{Name: "middle"}))
	serverOnly := authority(testcert.Spec{Name: "servers", Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}})
	for says, m := range map[string]certs.Material{
		"key tls.crt is missing":               {Key: good.Key, CA: good.CA},
		"key tls.key is missing":               {Cert: good.Cert, CA: good.CA},
		"key ca.crt is missing":                {Cert: good.Cert, Key: good.Key},
		"tls.crt is not PEM":                   {Cert: "text", Key: good.Key, CA: good.CA},
		"tls.key is not PEM":                   {Cert: good.Cert, Key: "text", CA: good.CA},
		"ca.crt is not PEM":                    {Cert: good.Cert, Key: good.Key, CA: "text"},
		"ca.crt has a damaged PEM block":       {Cert: good.Cert, Key: good.Key, CA: good.CA + good.CA[:100]},
		"ca.crt is larger than":                {Cert: good.Cert, Key: good.Key, CA: strings.Repeat(good.CA, 1000)},
		"tls.crt holds no certificate":         {Cert: good.Key, Key: good.Key, CA: good.CA},
		"certificate that cannot be read":      {Cert: block("CERTIFICATE", []byte("text")), Key: good.Key, CA: good.CA},
		"tls.key holds no private key":         {Cert: good.Cert, Key: good.Cert, CA: good.CA},
		"tls.key is encrypted":                 {Cert: good.Cert, Key: block("ENCRYPTED PRIVATE KEY", []byte("text")), CA: good.CA},
		"tls.key does not match":               {Cert: good.Cert, Key: string(newCA.KeyPEM), CA: good.CA},
		"do not cover " + host:                 leaf(testcert.Spec{DNSNames: names[1:]}),
		"do not cover *." + host:               leaf(testcert.Spec{DNSNames: []string{host, "one." + host}}),
		"lacks the server auth usage":          leaf(testcert.Spec{Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}}),
		"lacks the client auth usage":          leaf(testcert.Spec{Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}}),
		"lacks the digital signature usage":    selfSigned(t, 1024, x509.KeyUsageKeyEncipherment),
		"RSA key has 1024 bits":                selfSigned(t, 1024, 0),
		"does not chain to ca.crt: x509: cert": material(issue(oldCA, testcert.Spec{}), newCA),
		"no self-signed root":                  material(issue(middle, testcert.Spec{}), middle),
		"incompatible key usage":               material(issue(serverOnly, testcert.Spec{}), serverOnly),
	} {
		g.Expect(read(m)).Error().To(MatchError(And(HavePrefix(`TLS Secret "cache-tls": `), ContainSubstring(says))))
	}
	g.Expect(certs.FromSecret(nil, "cache-tls", host)).Error().To(MatchError(`TLS Secret "cache-tls" does not exist`))
}

func TestFilesAsPeopleSaveThemReadLikeCleanOnes(t *testing.T) {
	g := NewWithT(t)
	leaf := issue(oldCA, testcert.Spec{P256: true})
	clean := material(leaf, newCA, oldCA)
	saved := func(text []byte) string { return "\ufeff" + strings.ReplaceAll(string(text), "\n", "\r\n") }
	g.Expect(read(certs.Material{
		Cert: "subject=cache\n" + saved(leaf.CertPEM) + string(leaf.KeyPEM),
		Key:  block("EC PARAMETERS", []byte("curve")) + saved(leaf.KeyPEM),
		CA:   saved(newCA.CertPEM) + "\r\n# the old one\r\n" + strings.TrimSpace(saved(oldCA.CertPEM)),
	})).To(Equal(clean))
	g.Expect(clean.LeafDER()).To(Equal(leaf.Cert.Raw))
	g.Expect(clean.Revision()).To(And(MatchRegexp("^[0-9a-f]{12}$"), Not(Equal(material(leaf, oldCA).Revision()))))

	own := selfSigned(t, 2048, 0)
	g.Expect(read(own)).To(Equal(own))
}

func TestExpiryIsThatOfTheChainInUse(t *testing.T) {
	g := NewWithT(t)
	middle := testcert.Must(oldCA.IssueCA(testcert.Spec{Name: "middle", NotBefore: year(2002), NotAfter: year(2005)}))
	leaf := issue(middle, testcert.Spec{NotBefore: year(2001), NotAfter: year(2010)})
	unused := authority(testcert.Spec{Name: "unused", NotAfter: year(2003)})
	shown := material(leaf, unused, oldCA)
	shown.Cert += string(middle.CertPEM)
	for _, m := range []certs.Material{shown, material(leaf, middle, oldCA, unused)} {
		g.Expect(read(m)).To(Equal(m), "expiry is no error")
		g.Expect(m.Expiry()).To(Equal(year(2005)))
		g.Expect(m.LeafPEM()).To(BeEquivalentTo(leaf.CertPEM))
	}
	g.Expect(material(issue(oldCA, testcert.Spec{NotAfter: year(2040)}), oldCA).Expiry()).To(Equal(year(2040)))
}

func TestNextTakesOnlyStepsThatBothSidesTrust(t *testing.T) {
	oldLeaf, newLeaf := issue(oldCA, testcert.Spec{}), issue(newCA, testcert.Spec{})
	expired := issue(oldCA, testcert.Spec{NotAfter: year(2001)})
	for name, steps := range map[string][]certs.Material{
		"renewal":                    {material(oldLeaf, oldCA), material(issue(oldCA, testcert.Spec{Name: "renewed"}), oldCA)},
		"renewal after expiry":       {material(expired, oldCA), material(issue(oldCA, testcert.Spec{NotBefore: year(2002)}), oldCA)},
		"a CA is added":              {material(oldLeaf, oldCA), material(oldLeaf, oldCA, newCA)},
		"the old CA is dropped":      {material(newLeaf, oldCA, newCA), material(newLeaf, newCA)},
		"bundle and leaf at once":    {material(oldLeaf, oldCA), material(oldLeaf, newCA, oldCA), material(newLeaf, newCA, oldCA)},
		"leaf and no bundle at once": {material(oldLeaf, oldCA, newCA), material(newLeaf, oldCA, newCA), material(newLeaf, newCA)},
	} {
		for i, inForce := range steps {
			last := len(steps) - 1
			NewWithT(t).Expect(certs.Next(inForce, steps[last])).To(Equal(steps[min(i+1, last)]), "%s, from step %d", name, i)
		}
	}
	NewWithT(t).Expect(certs.Next(material(oldLeaf, oldCA), material(newLeaf, newCA))).Error().To(MatchError(ContainSubstring("both the old and the new CA")))
}

func TestNextAtMindsTheClock(t *testing.T) {
	g := NewWithT(t)
	inForce := material(issue(oldCA, testcert.Spec{NotAfter: year(2030)}), oldCA)
	wanted := material(issue(newCA, testcert.Spec{NotBefore: year(2020), NotAfter: year(2040)}), newCA)
	g.Expect(certs.NextAt(inForce, wanted, year(2019))).Error().To(MatchError(ContainSubstring("not valid before 2020-01-01")))
	g.Expect(certs.NextAt(inForce, wanted, year(2025))).Error().To(MatchError(ContainSubstring("would not trust")))
	g.Expect(certs.NextAt(inForce, wanted, year(2031))).To(Equal(wanted))
	g.Expect(certs.NextAt(inForce, wanted, year(2041))).Error().To(MatchError(ContainSubstring("expired at 2040-01-01")))
	g.Expect(certs.NextAt(inForce, inForce, year(2041))).To(Equal(inForce))
}
