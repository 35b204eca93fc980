package e2e

import (
	"context"
	"crypto/tls"
	"crypto/x509"
	"net"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/internal/plugin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

// testTLS uses a certificate with DNS names only, and a client that verifies it on every redirect.
func testTLS(t *testing.T, w world) {
	ca := testcert.Must(testcert.NewCA(testcert.Spec{Name: "e2e", P256: true}))
	c := cluster{world: w, name: "secure", tls: &tls.Config{RootCAs: x509.NewCertPool()}}
	c.tls.RootCAs.AddCert(ca.Cert)
	secret := &corev1.Secret{ObjectMeta: metav1.ObjectMeta{Namespace: w.namespace, Name: "certificate"}}
	issue := func(name string) {
		leaf := testcert.Must(ca.Issue(testcert.Spec{Name: name, DNSNames: []string{c.domain(), "*." + c.domain()}, P256: true}))
		secret.Data = map[string][]byte{"tls.crt": leaf.CertPEM, "tls.key": leaf.KeyPEM, "ca.crt": ca.CertPEM}
	}

	object := c.object()
	object.Spec = v1alpha1.ValkeyClusterSpec{
		ConfigRef: w.configOf(toolbox.NewestValkey), Shards: 2, ReplicasPerShard: 1,
		TLS: &v1alpha1.TLS{SecretRef: secret.Name},
	}
	w.create(t, object)
	c.awaitStatus(t, func(g Gomega, object *v1alpha1.ValkeyCluster) {
		g.Expect(object.Status.State).To(Equal(v1alpha1.StateInvalid))
		g.Expect(object.Status.Message).To(ContainSubstring(secret.Name))
	})
	issue("first")
	w.create(t, secret)

	runSteps(t, c,
		step{"provision and write", provision},
		step{"refuse plaintext", refusePlaintext},
		step{"fail over", failOver},
		step{"rotate the system passwords", rotateCredentials},
		step{"renew the certificate", func(t *testing.T, l *ledger) {
			g := newGomega(t)
			before := c.podNames(t)
			l.writeDuring(t, func() {
				issue("second")
				g.Expect(w.api.Update(t.Context(), secret)).To(Succeed())
				for _, pod := range before {
					g.Eventually(c.certificateName).WithArguments(t.Context(), pod).Should(Equal("second"))
				}
			})
			g.Expect(c.podNames(t)).To(ConsistOf(before))
		}},
		step{"delete", deleteCluster},
	)
}

func refusePlaintext(t *testing.T, l *ledger) {
	g := newGomega(t)
	for _, pod := range l.cluster.pods(t) {
		member := redis.NewClient(&redis.Options{Addr: net.JoinHostPort(pod.Status.PodIP, "6379"), MaxRetries: -1})
		g.Expect(member.Ping(t.Context()).Err()).To(MatchError(Or(ContainSubstring("EOF"), ContainSubstring("reset"))))
		g.Expect(member.Close()).To(Succeed())
	}
}

func failOver(t *testing.T, l *ledger) {
	g := newGomega(t)
	before := l.cluster.shards(t, g)
	request(t, l, func(ctx context.Context, tenant *plugin.Client, waiting plugin.Waiting) (plugin.Outcome, error) {
		return tenant.Failover(ctx, l.cluster.name, 0, waiting)
	})
	g.Expect(l.cluster.shards(t, g)).NotTo(Equal(before))
}

func rotateCredentials(t *testing.T, l *ledger) {
	g, c := newGomega(t), l.cluster
	password := func() string {
		var secret corev1.Secret
		g.Expect(c.api.Get(t.Context(), client.ObjectKey{Namespace: c.namespace, Name: c.name + "-operator-auth"}, &secret)).To(Succeed())
		return string(secret.Data["operator-password"])
	}
	old := password()
	request(t, l, func(ctx context.Context, tenant *plugin.Client, waiting plugin.Waiting) (plugin.Outcome, error) {
		return tenant.RotateCredentials(ctx, c.name, waiting)
	})
	for _, pod := range c.podNames(t) {
		member := redis.NewClient(&redis.Options{Addr: pod + "." + c.domain() + ":6379", Dialer: c.dial})
		g.Expect(member.Do(t.Context(), "AUTH", "_momento_operator", old).Err()).To(MatchError(ContainSubstring("WRONGPASS")))
		g.Expect(member.Do(t.Context(), "AUTH", "_momento_operator", password()).Err()).To(Succeed())
		g.Expect(member.Close()).To(Succeed())
	}
}

// certificateName is the common name of the certificate that a member serves.
func (c cluster) certificateName(ctx context.Context, pod string) (string, error) {
	conn, err := c.dial(ctx, "tcp", pod+"."+c.domain()+":6379")
	if err != nil {
		return "", err
	}
	return conn.(*tls.Conn).ConnectionState().PeerCertificates[0].Subject.CommonName, conn.Close()
}
