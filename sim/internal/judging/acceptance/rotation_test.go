//go:build linux

package acceptance

import (
	"crypto/rand"
	"time"

	. "github.com/onsi/gomega"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

func rotationDisturbsNothing(s site) {
	ctx, c := s.t.Context(), s.cluster("rotation")
	c.createCertificate(material(c.leaf("first", firstCA), firstCA))
	c.start("configRef: new, shards: 2, replicasPerShard: 1, " + withTLS + ", " + rootAndApp)
	members, pods := c.settle(), c.podUIDs()
	client, writes := c.verifyingClient(app, ""), &ledger{site: s}
	stop := writes.keepWriting(oneByOne(client), 1, 10*time.Millisecond)
	writes.awaitMore()
	fullSyncs := c.fullSyncs(members)

	undisturbed := func() {
		s.t.Helper()
		c.settle()
		c.relink(members)
		writes.expectNoFailure()
		s.Expect(c.podUIDs()).To(Equal(pods))
		s.Expect(c.fullSyncs(members)).To(Equal(fullSyncs))
	}

	renewed, ofSecondCA := c.leaf("renewed", firstCA), c.leaf("second", secondCA)
	s.step("renew the leaf, and wait for the operator to notice by itself")
	s.Expect(s.api.Update(ctx, c.newSecret(certificateSecret, material(renewed, firstCA)))).To(Succeed())
	c.awaitServed(members, renewed)
	undisturbed()

	s.step("a new CA with no bundle is not applied")
	c.replaceCertificate(material(ofSecondCA, secondCA))
	c.awaitCondition(v1alpha1.ConditionTLSReady, metav1.ConditionFalse, "would not trust")
	c.awaitServed(members, renewed)

	s.step("change the CA through a bundle")
	c.replaceCertificate(material(ofSecondCA, firstCA, secondCA))
	c.awaitServed(members, ofSecondCA)
	undisturbed()

	s.step("drop the old CA")
	c.replaceCertificate(material(ofSecondCA, secondCA))
	s.Eventually(func() []byte { return s.secret(c.key.Namespace, c.key.Name+"-operator-tls").Data["ca.crt"] }).Should(Equal(secondCA.CertPEM))
	undisturbed()

	auth := c.key.Name + "-operator-auth"
	for _, rotation := range []struct {
		name   string
		rotate func()
	}{
		{"on request", func() {
			c.annotate(v1alpha1.AnnotationRotateCredentials, "first")
			s.Eventually(func() *v1alpha1.RequestStatus { return c.status().RotateCredentials }).Should(
				And(Not(BeNil()), HaveField("Phase", v1alpha1.RequestDone)))
		}},
		{"by an edit of the Secret", func() {
			patch := "stringData: {operator-password: x" + rand.Text() + ", repl-password: x" + rand.Text() + "}"
			s.Expect(s.api.Patch(ctx, c.newSecret(auth, nil), s.merge(patch))).To(Succeed())
		}},
		{"by an overwrite that drops the Secret's other keys, labels, owner and finalizer", func() {
			data := secretData{"operator-password": []byte(rand.Text()), "repl-password": []byte(rand.Text())}
			s.Expect(s.api.Update(ctx, c.newSecret(auth, data))).To(Succeed())
		}},
	} {
		s.step("rotate the system passwords " + rotation.name)
		old := c.systemLogins()
		rotation.rotate()
		c.awaitLogins(members, old, c.systemLogins())
		undisturbed()
	}
	s.Expect(s.secret(c.key.Namespace, auth)).To(And(
		HaveField("Finalizers", ConsistOf(v1alpha1.FinalizerCluster)), HaveField("OwnerReferences", ConsistOf(HaveField("UID", c.object().UID)))))

	stop()
	writes.expectNoLoss(client)
	c.remove()
}

// systemLogins returns the operator's, and then that of replication.
func (c cluster) systemLogins() []login {
	data := c.secret(c.key.Namespace, c.key.Name+"-operator-auth").Data
	return []login{{admin.OperatorUser, string(data["operator-password"])}, {admin.ReplicationUser, string(data["repl-password"])}}
}

func (c cluster) awaitLogins(members []world.Member, old, current []login) {
	c.t.Helper()
	c.Eventually(func(g Gomega) {
		for _, m := range members {
			for i := range current {
				g.Expect(c.ask(m, old[i], "hello")).Error().To(MatchError(HavePrefix("WRONGPASS")), "the old password of %s on %s", old[i].user, m.Name)
				g.Expect(c.ask(m, current[i], "hello")).Error().NotTo(HaveOccurred(), "the new password of %s on %s", old[i].user, m.Name)
			}
		}
	}).Should(Succeed())
}

// awaitServed waits until a handshake with each member shows leaf.
func (c cluster) awaitServed(members []world.Member, leaf *testcert.Pair) {
	c.t.Helper()
	for _, m := range members {
		c.Eventually(c.world.Examine).WithArguments(c.t.Context(), types.NamespacedName{Namespace: c.key.Namespace, Name: m.Name}).
			Should(HaveField("Certificate", leaf.Cert.Raw))
	}
}

func (c cluster) fullSyncs(members []world.Member) (counts []string) {
	c.t.Helper()
	for _, m := range members {
		counts = append(counts, c.info(m, root, "sync_full"))
	}
	return counts
}

// relink cuts each replication link and waits for it to resume. A link that stays up
// would hide a password or a certificate that no longer works.
func (c cluster) relink(members []world.Member) {
	c.t.Helper()
	for _, m := range primaries(members) {
		resumed := c.info(m, root, "sync_partial_ok")
		c.Expect(c.ask(m, root, "client", "kill", "type", "replica")).Error().NotTo(HaveOccurred())
		c.Eventually(c.info).WithArguments(m, root, "sync_partial_ok").ShouldNot(Equal(resumed), "partial syncs from %s", m.Name)
	}
}
