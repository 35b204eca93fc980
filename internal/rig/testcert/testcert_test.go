package testcert

import (
	"crypto/tls"
	"crypto/x509"
	"testing"
	"time"

	. "github.com/onsi/gomega"
)

func TestALeafIsWhatItsSpecSays(t *testing.T) {
	for _, p256 := range []bool{false, true} {
		g := NewWithT(t)
		end := time.Date(2030, time.May, 1, 0, 0, 0, 0, time.UTC)
		root := Must(NewCA(Spec{Name: "root", P256: p256}))
		middle := Must(root.IssueCA(Spec{Name: "middle"}))
		leaf := Must(middle.Issue(Spec{DNSNames: []string{"a.example"}, NotAfter: end, Usages: []x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, P256: p256}))
		_, err := tls.X509KeyPair(leaf.CertPEM, leaf.KeyPEM)
		g.Expect(err).NotTo(HaveOccurred())

		verify := func(at time.Time, usage x509.ExtKeyUsage) error {
			options := x509.VerifyOptions{
				DNSName: "a.example", CurrentTime: at, KeyUsages: []x509.ExtKeyUsage{usage},
				Roots: x509.NewCertPool(), Intermediates: x509.NewCertPool(),
			}
			options.Roots.AppendCertsFromPEM(root.CertPEM)
			options.Intermediates.AddCert(middle.Cert)
			_, err := leaf.Cert.Verify(options)
			return err
		}
		g.Expect(verify(end, x509.ExtKeyUsageServerAuth)).To(Succeed())
		g.Expect(verify(end, x509.ExtKeyUsageClientAuth)).NotTo(Succeed())
		g.Expect(verify(end.Add(time.Second), x509.ExtKeyUsageServerAuth)).NotTo(Succeed())
	}
}

func TestTheSameSpecGivesTheSameBytes(t *testing.T) {
	g := NewWithT(t)
	issue := func(ca, leaf string) *Pair { return Must(Must(NewCA(Spec{Name: ca})).Issue(Spec{Name: leaf})) }
	g.Expect(issue("a", "x").CertPEM).To(Equal(issue("a", "x").CertPEM))
	g.Expect(issue("a", "x").KeyPEM).NotTo(BeElementOf(issue("a", "y").KeyPEM, issue("b", "x").KeyPEM))
}
