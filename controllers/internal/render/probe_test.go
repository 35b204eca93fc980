package render_test

import (
	"net"
	"os"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

const nodesPath = "var/lib/valkey/nodes.conf"

func TestAPodIsReadyOnceItsServerHasTheSlotMap(t *testing.T) {
	g, ctx := NewWithT(t), t.Context()
	h := newHost(t, toolbox.OldestValkey)
	closed := map[string]string{aclPath: render.ACLFile("", passwords).Text}
	owner, newcomer := h.mustStart(t, plainTemplate, closed), h.mustStart(t, plainTemplate, closed)
	g.Expect(owner.login(t, "", "").Ping(ctx).Err()).To(MatchError(HavePrefix("NOAUTH")))
	g.Expect(owner.probe(t)).NotTo(Succeed())

	operator := owner.operator(t)
	g.Expect(operator.Do(ctx, "cluster", "addslotsrange", 0, 16383).Err()).To(Succeed())
	g.Eventually(owner.probe).WithArguments(t).Within(time.Minute).Should(Succeed())
	g.Expect(newcomer.probe(t)).NotTo(Succeed())

	g.Expect(operator.Do(ctx, "cluster", "meet", newcomer.Addr().Addr().String(), admin.ClientPort).Err()).To(Succeed())
	g.Eventually(newcomer.probe).WithArguments(t).Within(time.Minute).Should(Succeed())

	owner.Kill()
	g.Expect(owner.probe(t)).NotTo(Succeed())

	g.Expect(newcomer.operator(t).Do(ctx, "cluster", "delslotsrange", 0, 16383).Err()).To(Succeed())
	g.Eventually(os.ReadFile).WithArguments(newcomer.root + "/" + nodesPath).Within(time.Minute).ShouldNot(ContainSubstring("0-16383"))
	g.Expect(newcomer.probe(t)).To(Succeed(), "slots that are lost later change nothing")
}

func TestTheProbeReadsNodesConfOverTLS(t *testing.T) {
	ca := testcert.Must(testcert.NewCA(testcert.Spec{Name: "ca"}))
	leaf := testcert.Must(ca.Issue(testcert.Spec{Name: "leaf", DNSNames: []string{"cache.shop.svc.corp.example"}}))
	const me, peer = "1 fd00::1:6379@16379,a.example,shard-id=5 ", "\n2 fd00::2:6379@16379,,shard-id=6 master - 0 0 2 connected "
	const vars = "\nvars currentEpoch 2 lastVoteEpoch 0\n"
	for _, version := range toolbox.ValkeyVersions() {
		m := newHost(t, version).mustStart(t, fullTemplate, map[string]string{
			"etc/valkey/tls/tls.crt": string(leaf.CertPEM), "etc/valkey/tls/tls.key": string(leaf.KeyPEM), "etc/valkey/tls/ca.crt": string(ca.CertPEM),
		})
		for nodes, ready := range map[string]bool{
			me + "myself,master - 0 0 0 connected" + peer + "0-16382":                    false,
			me + "myself,master - 0 0 0 connected" + peer + "0-99 101-16383 [100-<-abc]": false,
			me + "myself,master - 0 0 0 connected" + peer + "0-99 100 101-16383":         true,
			me + "myself,master - 0 0 1 connected 5" + peer:                              true,
			me + "myself,slave 2 0 0 2 connected" + peer + "0-10":                        true,
		} {
			// The probe looks at a directory of the test's, which the server does not write to.
			probed := *m
			probed.root = t.TempDir()
			NewWithT(t).Expect(os.MkdirAll(probed.root+"/var/lib/valkey", 0o700)).To(Succeed())
			writeFile(t, probed.root, nodesPath, nodes+vars)
			NewWithT(t).Expect(probed.probe(t) == nil).To(Equal(ready), nodes)
		}
	}
}

func TestAKubeletRewritesNothingInTheProbe(t *testing.T) {
	probe := render.Pod(newCluster(), newNode(newCluster(), fullTemplate, nil)).Spec.Containers[0].ReadinessProbe
	NewWithT(t).Expect(probe.Exec.Command).NotTo(ContainElement(MatchRegexp(`\$[($]`)))
}

func TestAFullServerStaysReadyAndAHungOneDoesNot(t *testing.T) {
	g := NewWithT(t)
	ca := testcert.Must(testcert.NewCA(testcert.Spec{Name: "ca"}))
	leaf := testcert.Must(ca.Issue(testcert.Spec{Name: "leaf", DNSNames: []string{"cache.shop.svc.corp.example"}}))
	h, learned := newHost(t, toolbox.OldestValkey), "var/lib/valkey/slot-map-learned"
	secure := h.mustStart(t, `{image: i, tlsSecret: s, configSettings: {maxclients: "1"}}`, map[string]string{
		"etc/valkey/tls/tls.crt": string(leaf.CertPEM), "etc/valkey/tls/tls.key": string(leaf.KeyPEM), "etc/valkey/tls/ca.crt": string(ca.CertPEM), learned: "",
	})
	plain := h.mustStart(t, `{image: i, configSettings: {maxclients: "1"}}`, map[string]string{learned: ""})
	for _, m := range []*member{plain, secure} {
		// The server may still count the connection that saw it listen, and then turns this one away.
		g.Eventually(func() error {
			hog, err := net.Dial("tcp", m.Addr().String())
			g.Expect(err).NotTo(HaveOccurred())
			t.Cleanup(func() { _ = hog.Close() })
			g.Expect(hog.SetReadDeadline(time.Now().Add(200 * time.Millisecond))).To(Succeed())
			_, err = hog.Read(make([]byte, 1))
			return err
		}).Within(time.Minute).Should(MatchError(os.ErrDeadlineExceeded))
		g.Expect(m.probe(t)).To(Succeed(), "with TLS: %t", m == secure)
	}
	plain.Hang()
	g.Expect(plain.probe(t)).NotTo(Succeed())
	secure.Kill()
	g.Expect(secure.probe(t)).NotTo(Succeed())
}
