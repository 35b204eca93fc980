package admintest_test

import (
	"context"
	"errors"
	"net/netip"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/onsi/gomega/types"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/admintest"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
	"github.com/valkeyoperator/valkey-operator/internal/rig/valkeyproc"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

// contract is what every ClusterAdmin must do. The slowest cases come first.
var contract = []contractCase{
	{"a dead primary's slots can be claimed", claimSlots},
	{"a newcomer's epoch spreads, and a primary can take the next", raiseEpoch},
	{"a newcomer that delays its syncs does not wipe a replica", reusedAddress},
	{"a forgotten member that lives comes back during its ban", forgottenAlive},
	{"a tripwire tells a process that has ended from one that hangs", tripwire},
	{"so does a peer's testimony", testimony},
	{"a replica syncs and takes over", replication},
	{"a replica that is moved to a dead shard passes for synced", movedReplica},
	{"an address for clients shows in every view, and nowhere else", clientAddresses},
	{"dual-channel sync", dualChannel},
	{"a failover that cannot finish pauses writes", pausedWrites},
	{"slots migrate with their keys", migration},
	{"a migration can be cancelled", cancelledMigration},
	{"memory follows the keys", memory},
	{"a sync is counted, and can be held back", heldSync},
	{"a member that is alone knows its address only if told", loneAddress},
	{"buffer limits merge by class", bufferLimits},
	{"a member can be shut down", shutDown},
	{"libraries", libraries},
	{"joining", joining},
	{"a new member", newMember},
	{"errors have classes", errorClasses},
	{"settings", settings},
	{"the ACL file", aclFile},
	{"trial users", trialUsers},
	{"TLS", certificates},
}

type contractCase struct {
	name string
	run  func(*rig)
}

func TestContractOnFake(t *testing.T) {
	runCases(t, contract, func(t testing.TB) admintest.World { return admintest.Fake(t, 1) })
}

func TestContractOnFakeThroughGoRedis(t *testing.T) {
	runCases(t, contract, func(t testing.TB) admintest.World { return admintest.FakeOnWire(t, 1) })
}

func TestContractOnRealValkey(t *testing.T) { runCases(t, contract, admintest.Real) }

// runCases runs more cases at once than there are cores, since they mostly wait.
func runCases(t *testing.T, cases []contractCase, newWorld func(testing.TB) admintest.World) {
	var running sync.WaitGroup
	defer running.Wait()
	turns := make(chan struct{}, 12)
	for _, c := range cases {
		for _, version := range toolbox.ValkeyVersions() {
			turns <- struct{}{}
			running.Go(func() {
				defer func() { <-turns }()
				t.Run(c.name+"/"+version, func(t *testing.T) { c.run(newRig(t, version, newWorld)) })
			})
		}
	}
}

type rig struct {
	*WithT
	admintest.World
	ctx     context.Context
	version string
	subnet  *valkeyproc.Subnet
	started int
}

type member struct {
	admintest.Process
	target admin.Target
}

func newRig(t testing.TB, version string, newWorld func(testing.TB) admintest.World) *rig {
	subnet := admintest.Subnet(t)
	return &rig{WithT: NewWithT(t), World: newWorld(t), ctx: t.Context(), version: version, subnet: subnet}
}

func (r *rig) start(settings admintest.Settings) member {
	return r.boot(admintest.Boot{Settings: settings})
}

func (r *rig) boot(boot admintest.Boot) member {
	if !boot.Addr.IsValid() {
		boot.Addr = r.subnet.Addr(r.started)
		r.started++
	}
	boot.Version = r.version
	process := r.Start(boot)
	target := admintest.Target(boot.Addr, process.ID())
	target.TLS = boot.Trust
	return member{process, target}
}

func (r *rig) report(m member) admin.Report {
	report, err := r.Inspect(r.ctx, m.target)
	r.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return report
}

// peer returns viewer's line for m, or the zero value.
func (r *rig) peer(viewer, m member) admin.Peer {
	view, err := r.View(r.ctx, viewer.target)
	r.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	if peer := view.Find(m.ID()); peer != nil {
		return *peer
	}
	return admin.Peer{}
}

func (r *rig) jobs(m member) []admin.Migration {
	jobs, err := r.Migrations(r.ctx, m.target)
	r.ExpectWithOffset(1, err).NotTo(HaveOccurred())
	return jobs
}

// until lets the world's own time pass, which Eventually cannot do.
func (r *rig) until(what string, holds func() bool) {
	const step, limit = 50 * time.Millisecond, 30 * time.Second
	for waited := time.Duration(0); !holds(); waited += step {
		r.ExpectWithOffset(1, waited).To(BeNumerically("<", limit), "waiting until %s", what)
		r.Wait(step)
	}
}

// form gives the first members a set of slots each, and waits until all know that.
func (r *rig) form(slots []admin.Slots, members ...member) {
	var addrs []netip.AddrPort
	for i, m := range members {
		r.Expect(r.SetConfigEpoch(r.ctx, m.target, uint64(i+1))).To(Succeed())
		if i < len(slots) {
			r.Expect(r.AddSlots(r.ctx, m.target, slots[i])).To(Succeed())
		}
		r.Expect(r.Meet(r.ctx, m.target, addrs)).To(Succeed())
		addrs = append(addrs, m.target.Addr)
	}
	for _, viewer := range members {
		for _, m := range members {
			r.until("all have met", func() bool { return r.peer(viewer, m).ID != "" })
		}
		r.until("the cluster is up", func() bool { return r.report(viewer).Cluster.OK })
	}
}

func (r *rig) attach(replica, primary member) {
	r.Expect(r.Replicate(r.ctx, replica.target, primary.ID())).To(Succeed())
	r.awaitSync(replica, primary)
}

func (r *rig) awaitSync(replica, primary member) {
	r.until("the replica has caught up", func() bool {
		offset := r.report(primary).Replication.Offset
		link := r.report(replica).Replication
		return link.LinkUp && link.Offset >= offset && r.peer(primary, replica).Primary == primary.ID()
	})
}

func (r *rig) write(m member, slot, keys int) {
	for range keys {
		r.ExpectWithOffset(1, m.Write(slot)).To(Equal(valkeyfake.Acknowledged))
	}
}

func (r *rig) set(m member, name admin.Setting, value string) error {
	return r.Configure(r.ctx, m.target, map[admin.Setting]string{name: value})
}

func span(first, last int) admin.Slots { return admin.Slots{{First: first, Last: last}} }

var (
	oneShard  = []admin.Slots{admin.AllSlots()}
	twoShards = []admin.Slots{span(0, 8191), span(8192, 16383)}
)

func beRefused(words string) types.GomegaMatcher {
	return And(HaveOccurred(), WithTransform(func(err error) string {
		refusal, _ := errors.AsType[admin.Refusal](err)
		return string(refusal)
	}, ContainSubstring(words)))
}

func errOf[T any](_ T, err error) error { return err }
