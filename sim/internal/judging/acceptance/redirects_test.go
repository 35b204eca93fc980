//go:build linux

package acceptance

import (
	"sync/atomic"
	"time"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

func verifyingClientsFollowRedirects(s site) {
	c := s.cluster("redirects")
	c.createCertificate(material(c.leaf("only names", firstCA), firstCA))
	var redirects atomic.Int64
	cli := c.valkeyCLI(app, &redirects)
	c.start("configRef: old, shards: 3, replicasPerShard: 1, " + withTLS + ", " + rootAndApp)
	members := c.settle()

	for _, m := range members {
		plain := redis.NewClient(&redis.Options{Addr: endpoint(m.Server.Addr), Username: app.user, Password: app.password, MaxRetries: -1})
		s.Expect(plain.Ping(s.t.Context()).Err()).To(MatchError(MatchRegexp("EOF|reset by peer|broken pipe")), "plaintext on %s", m.Name)
		s.Expect(plain.Close()).To(Succeed())
		s.Expect(c.ask(m, app, "ping")).To(Equal("PONG"))
	}

	client, writes := c.verifyingClient(app, ""), &ledger{site: s}
	stopClient := writes.keepWriting(oneByOne(client), 1, 10*time.Millisecond)
	stopCLI := writes.keepWriting(cli, 4, 500*time.Millisecond)
	change := func(name string, begin func()) (before []world.Member) {
		s.t.Helper()
		s.step(name)
		before, followed := members, redirects.Load()
		begin()
		members = c.settle()
		writes.expectNoFailure()
		s.Eventually(redirects.Load).Should(BeNumerically(">", followed), "redirects that valkey-cli followed")
		return before
	}

	before := change("fail shard 0 over", func() {
		c.annotate(v1alpha1.AnnotationFailover, "0/first")
		s.Eventually(func() *v1alpha1.RequestStatus { return c.status().Failover }).Should(And(Not(BeNil()), HaveField("Phase", v1alpha1.RequestDone)))
	})
	s.Expect(names(members)).To(Equal(names(before)))
	s.Expect(names(primaries(members))).NotTo(Equal(names(primaries(before))))

	change("scale from 3 shards to 4", func() { c.edit("shards: 4") })
	before = change("roll", func() { c.edit("configRef: new") })
	s.Expect(names(members)).NotTo(ContainElement(BeElementOf(names(before))))

	stopClient()
	stopCLI()
	writes.expectNoLoss(client)
	c.remove()
}

func changeOfEndpointTypeGivesNoError(s site) {
	// Pods here have loopback addresses. go-redis would swap those for the name of the server that
	// told it of them, unless that name is in this domain.
	const domain = "docker.internal"
	c := s.cluster("endpoints")
	c.createCertificate(material(testcert.Must(firstCA.Issue(leafSpec("only names", c.host(domain)))), firstCA))
	c.start("configRef: new, shards: 2, replicasPerShard: 1, networking: {preferredEndpointType: IP, clusterDomain: " + domain + "}, " +
		withTLS + ", " + rootAndApp)
	members := c.settle()

	// No address is in the certificate, so a client of an IP cluster has to expect the Service's name.
	client, writes := c.verifyingClient(app, c.host(domain)), &ledger{site: s}
	stop := writes.keepWriting(oneByOne(client), 1, 10*time.Millisecond)
	for _, mode := range []v1alpha1.EndpointType{v1alpha1.EndpointHostname, v1alpha1.EndpointIP} {
		s.step("roll to " + string(mode))
		c.edit("networking: {preferredEndpointType: " + string(mode) + "}")
		before := members
		members = c.settle()
		s.Expect(names(members)).NotTo(ContainElement(BeElementOf(names(before))))
		for _, primary := range primaries(members) {
			announced := primary.Server.Addr.String()
			if mode == v1alpha1.EndpointHostname {
				announced = primary.Name + "." + c.host(domain)
			}
			for _, m := range members {
				s.Expect(c.ask(m, app, "cluster", "slots")).To(ContainSubstring("[" + announced + " 6379 "))
			}
		}
		writes.expectNoFailure()
	}
	stop()
	writes.expectNoLoss(client)
	c.remove()
}
