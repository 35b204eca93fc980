//go:build linux

package acceptance

import . "github.com/onsi/gomega"

func orphansAreTakenBack(s site) {
	const spec = "configRef: new, shards: 1, replicasPerShard: 1"
	c := s.cluster("orphans")
	c.start(spec)
	c.settle()
	pods, app, writes := c.podUIDs(), c.stockClient(), &ledger{site: s}
	writes.write(pipelined(app), 100)

	s.kubectl("delete", "valkeycluster", c.key.Name, "--namespace", c.key.Namespace, "--cascade=orphan")
	c.start(spec)
	c.settle()
	s.Expect(c.podUIDs()).To(ConsistOf(pods))
	writes.expectNoLoss(app)
	c.remove()
}
