//go:build linux

package acceptance

import (
	"crypto/x509"
	"maps"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

func brokenSecretIsNamedAndHealingGoesOn(s site) {
	c := s.cluster("invalid")
	host, good := c.host("cluster.local"), material(c.leaf("good", firstCA), firstCA)
	awaitInvalid := func(cause string) {
		s.t.Helper()
		s.Eventually(c.status).Should(And(HaveField("State", v1alpha1.StateInvalid),
			HaveField("Message", And(ContainSubstring(`Secret "`+certificateSecret+`"`), ContainSubstring(cause)))))
		c.awaitCondition(v1alpha1.ConditionTLSReady, metav1.ConditionFalse, cause)
	}

	// With one shard Valkey elects nobody, so each failover below is the operator's.
	c.start("configRef: new, shards: 1, replicasPerShard: 1, " + withTLS)
	awaitInvalid("does not exist")
	c.createCertificate(good)
	members := c.settle()
	s.Expect(c.ask(primaries(members)[0], login{}, "set", "greeting", "hello")).To(Equal("OK"))

	with := func(key string, value []byte) secretData {
		data := maps.Clone(good)
		if data[key] = value; value == nil {
			delete(data, key)
		}
		return data
	}
	issued := func(usages []x509.ExtKeyUsage, names ...string) secretData {
		return material(testcert.Must(firstCA.Issue(testcert.Spec{Name: "odd", DNSNames: names, Usages: usages})), firstCA)
	}
	for cause, data := range map[string]secretData{
		"tls.crt is missing":          with("tls.crt", nil),
		"tls.key is missing":          with("tls.key", nil),
		"ca.crt is missing":           with("ca.crt", nil),
		"tls.crt is not PEM":          with("tls.crt", []byte("text")),
		"tls.key is not PEM":          with("tls.key", []byte("text")),
		"ca.crt is not PEM":           with("ca.crt", []byte("text")),
		"tls.key does not match":      with("tls.key", c.leaf("another", firstCA).KeyPEM),
		"does not chain to ca.crt":    with("ca.crt", secondCA.CertPEM),
		"do not cover " + host:        issued(nil, "*."+host),
		"do not cover *." + host:      issued(nil, host),
		"lacks the server auth usage": issued([]x509.ExtKeyUsage{x509.ExtKeyUsageClientAuth}, host, "*."+host),
		"lacks the client auth usage": issued([]x509.ExtKeyUsage{x509.ExtKeyUsageServerAuth}, host, "*."+host),
	} {
		c.replaceCertificate(data)
		awaitInvalid(cause)
	}

	losePrimary := func() {
		s.t.Helper()
		dead, heir := primaries(members)[0], replicas(members)[0]
		s.Eventually(c.ask).WithArguments(heir, login{}, "dbsize").Should(Equal("1"))
		c.crash(dead)
		members = c.awaitReplacement(dead)
		s.Expect(names(primaries(members))).To(ConsistOf(heir.Name))
		s.Eventually(c.ask).WithArguments(heir, login{}, "get", "greeting").Should(Equal("hello"))
		s.Expect(c.status().State).To(Equal(v1alpha1.StateInvalid))
	}
	s.step("the primary dies while the cluster is Invalid")
	losePrimary()

	s.step("and again, with the Secret gone and an operator that has never seen it")
	s.Expect(s.api.Delete(s.t.Context(), c.newSecret(certificateSecret, nil))).To(Succeed())
	s.inject(world.Fault{Kind: world.OperatorRestart})
	awaitInvalid("does not exist")
	losePrimary()

	s.step("Invalid clears by itself")
	c.createCertificate(good)
	s.Expect(names(c.settle())).To(Equal(names(members)))
	c.awaitCondition(v1alpha1.ConditionTLSReady, metav1.ConditionTrue, "")
	c.remove()
}
