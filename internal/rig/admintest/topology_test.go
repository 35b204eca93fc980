package admintest_test

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/admintest"
)

var (
	unknownID = admin.NodeID(strings.Repeat("f", 40))
	// impatient members notice a failure sooner.
	impatient = admintest.Settings{"cluster-node-timeout": "2000"}
	// holdingBack members start no full sync, as the operator's do until it admits them.
	holdingBack = admintest.Settings{"repl-diskless-sync-delay": "3600"}
)

func joining(r *rig) {
	a, b := r.start(nil), r.start(admintest.Settings{"cluster-announce-hostname": "b.example"})
	scattered := admin.NewSlots(admin.SlotRange{First: 5, Last: 5}, admin.SlotRange{First: 100, Last: 199})
	r.form([]admin.Slots{admin.AllSlots().Without(scattered), scattered}, a, b)
	r.Expect(r.peer(a, b)).To(Equal(admin.Peer{ID: b.ID(), Addr: b.target.Addr, Hostname: "b.example", Epoch: 2, Slots: scattered}))
	r.Expect(r.report(a).Cluster).To(Equal(admin.ClusterInfo{OK: true, KnownNodes: 2, SlotsAssigned: 16384, SlotsOK: 16384, Epoch: 1, CurrentEpoch: 2}))

	r.Expect(r.AddSlots(r.ctx, a.target, scattered)).To(beRefused("Slot 5 is already busy"))
	r.Expect(r.SetConfigEpoch(r.ctx, a.target, 9)).To(beRefused("does not know any other node"))
	r.Expect(r.Replicate(r.ctx, a.target, b.ID())).To(beRefused("must be empty and without assigned slots"))
	r.Expect(r.Replicate(r.ctx, a.target, a.ID())).To(beRefused("Can't replicate myself"))
	r.Expect(r.Replicate(r.ctx, a.target, unknownID)).To(beRefused("Unknown node"))
	r.Expect(r.Failover(r.ctx, a.target, admin.Takeover)).To(beRefused("You should send CLUSTER FAILOVER to a replica"))
	r.Expect(r.Forget(r.ctx, a.target, []admin.NodeID{unknownID, a.ID()})).To(beRefused("can't forget myself"))

	nobody := netip.AddrPortFrom(r.subnet.Addr(99), admin.ClientPort)
	r.Expect(r.Meet(r.ctx, a.target, []netip.AddrPort{nobody})).To(Succeed())
	r.Expect(r.View(r.ctx, a.target)).To(And(
		ContainElement(And(HaveField("Handshake", true), HaveField("Addr", nobody))),
		Satisfy(func(view admin.View) bool {
			return slices.IsSortedFunc(view, func(a, b admin.Peer) int { return strings.Compare(string(a.ID), string(b.ID)) })
		})))
	r.Expect(r.report(a).Cluster.KnownNodes).To(Equal(3))
	view, err := r.View(r.ctx, a.target)
	r.Expect(err).NotTo(HaveOccurred())
	handshake := view[slices.IndexFunc(view, func(line admin.Peer) bool { return line.Handshake })]
	r.Expect(r.Forget(r.ctx, a.target, []admin.NodeID{handshake.ID})).To(Succeed())
	r.Expect(r.report(a).Cluster.KnownNodes).To(Equal(2), "forgetting a handshake calls it off")

	r.Expect(r.Forget(r.ctx, a.target, []admin.NodeID{unknownID, b.ID()})).To(Succeed())
	r.Expect(r.peer(a, b)).To(BeZero())
	r.Expect(r.report(a).Cluster.SlotsAssigned).To(Equal(admin.SlotCount - scattered.Count()))
}

func forgottenAlive(r *rig) {
	a, b, unwanted := r.start(impatient), r.start(impatient), r.start(impatient)
	r.form(oneShard, a, b, unwanted)
	r.Expect(r.Forget(r.ctx, a.target, []admin.NodeID{unwanted.ID()})).To(Succeed())
	r.Expect(r.peer(a, unwanted)).To(BeZero())
	r.until("it is back", func() bool { return r.peer(a, unwanted).ID != "" })
}

func replication(r *rig) {
	primary, replica := r.start(holdingBack), r.start(nil)
	r.form(oneShard, primary, replica)
	r.write(primary, 7, 3)
	r.Expect(r.Replicate(r.ctx, replica.target, primary.ID())).To(Succeed())
	r.Wait(1500 * time.Millisecond)
	host := primary.target.Addr.Addr().String()
	r.Expect(r.report(replica).Replication).To(Equal(admin.Replication{Replica: true, PrimaryHost: host, Offset: 1}))

	r.Expect(r.set(primary, admin.SyncDelay, "0")).To(Succeed())
	r.awaitSync(replica, primary)
	before := r.report(primary).Replication.Offset
	r.write(primary, 8, 2)
	r.Expect(r.report(primary).Replication.Offset).To(BeNumerically(">", before+2*admintest.KeyBytes/2))
	r.awaitSync(replica, primary)
	r.Expect(r.report(replica)).To(And(
		HaveField("Keys", int64(5)), HaveField("Replication.EverLinked", true), HaveField("Cluster.Epoch", uint64(1))))
	r.Expect(r.Forget(r.ctx, replica.target, []admin.NodeID{primary.ID()})).To(beRefused("Can't forget my master"))

	r.Expect(r.set(replica, admin.PrimaryAuth, "wrong")).To(Succeed())
	r.write(primary, 8, 1)
	r.until("a write crosses the old link", func() bool { return r.report(replica).Keys == 6 })

	r.Expect(r.Failover(r.ctx, replica.target, admin.Coordinated)).To(Succeed())
	r.awaitSync(primary, replica)
	r.Expect(r.peer(primary, replica)).To(And(HaveField("Slots", admin.AllSlots()), HaveField("Epoch", uint64(3))))
	r.Expect(r.SlotKeys(r.ctx, replica.target)).To(Equal(map[int]int64{7: 3, 8: 3}))

	replica.Hang()
	r.until("the link falls silent", func() bool { return r.report(primary).Replication.Silence >= 2*time.Second })
	r.Expect(r.report(primary).Replication.LinkUp).To(BeTrue())
}

func movedReplica(r *rig) {
	first, dead, replica := r.start(nil), r.start(nil), r.start(nil)
	r.form(twoShards, first, dead, replica)
	r.write(first, 7, 3)
	r.attach(replica, first)
	dead.Kill()
	r.Expect(r.Replicate(r.ctx, replica.target, dead.ID())).To(Succeed())
	r.Expect(r.report(replica)).To(And(HaveField("Keys", int64(3)), HaveField("Replication.EverLinked", true)))

	r.Expect(r.Failover(r.ctx, replica.target, admin.Takeover)).To(Succeed())
	r.Expect(r.report(replica).Keys).To(BeZero(), "its keys were another shard's")
}

func dualChannel(r *rig) {
	dual := admintest.Settings{"dual-channel-replication-enabled": "yes"}
	primary, replica := r.start(dual), r.start(dual)
	r.form(oneShard, primary, replica)
	r.write(primary, 7, 3)
	r.attach(replica, primary)
	r.Expect(r.report(replica).Keys).To(BeEquivalentTo(3))
}

func pausedWrites(r *rig) {
	primary := r.start(admintest.Settings{"repl-diskless-sync-delay": "3600", "cluster-manual-failover-timeout": "1000"})
	replica := r.start(nil)
	r.form(oneShard, primary, replica)
	r.Expect(r.Replicate(r.ctx, replica.target, primary.ID())).To(Succeed())
	r.until("the primary knows its replica", func() bool { return r.peer(primary, replica).Primary == primary.ID() })
	r.until("the primary is ahead", func() bool {
		r.write(primary, 7, 1)
		return r.report(primary).Replication.Offset > 1
	})
	r.Expect(r.report(primary).WritesPaused).To(BeFalse())

	r.Expect(r.Failover(r.ctx, replica.target, admin.Coordinated)).To(Succeed())
	r.until("writes pause", func() bool { return r.report(primary).WritesPaused })
	r.until("writes resume", func() bool { return !r.report(primary).WritesPaused })
	r.Expect(r.report(primary).Replication.Replica).To(BeFalse())
}

func reusedAddress(r *rig) {
	primary, replica := r.start(nil), r.start(nil)
	r.form(oneShard, primary, replica)
	r.write(primary, 7, 3)
	r.attach(replica, primary)

	primary.Kill()
	r.boot(admintest.Boot{Addr: primary.target.Addr.Addr(), Settings: holdingBack})
	r.until("the replica finds a stranger", func() bool { return !r.peer(replica, primary).Addr.IsValid() })
	r.Wait(2500 * time.Millisecond)
	r.Expect(r.peer(replica, primary)).To(And(HaveField("Failed", true), HaveField("Slots", admin.AllSlots())))
	r.Expect(r.report(replica)).To(And(
		HaveField("Keys", int64(3)), HaveField("Replication.LinkUp", false), HaveField("Replication.EverLinked", true),
		HaveField("Cluster.Suspects", 1), HaveField("Cluster.SlotsOK", 0)))

	r.Expect(r.Failover(r.ctx, replica.target, admin.Coordinated)).To(beRefused("please use CLUSTER FAILOVER FORCE"))
	r.Expect(r.Failover(r.ctx, replica.target, admin.Force)).To(Succeed())
	r.Wait(500 * time.Millisecond)
	r.Expect(r.report(replica).Replication.Replica).To(BeTrue(), "nobody is left to vote")
	r.Expect(r.Failover(r.ctx, replica.target, admin.Takeover)).To(Succeed())
	r.Expect(r.report(replica)).To(And(HaveField("Keys", int64(3)), HaveField("Replication.Replica", false)))
	r.Expect(r.peer(replica, replica).Slots).To(Equal(admin.AllSlots()))
}

func claimSlots(r *rig) {
	witness, heir, dead := r.start(impatient), r.start(impatient), r.start(impatient)
	r.form([]admin.Slots{twoShards[0], span(8192, 8192), span(8193, 16383)}, witness, heir, dead)
	lost := r.peer(heir, dead).Slots

	// With two of three primaries silent there is no majority to confirm a suspicion.
	dead.Kill()
	heir.Hang()
	r.until("both are suspected", func() bool { return r.report(witness).Cluster.Suspects == 2 })
	r.Expect(r.peer(witness, dead)).To(And(HaveField("Suspected", true), HaveField("Failed", false)))
	r.Expect(r.report(witness).Cluster).To(And(HaveField("SlotsAssigned", 16384), HaveField("SlotsOK", 8192)))
	heir.Resume()
	r.until("the death is confirmed", func() bool { return r.peer(witness, dead).Failed })

	r.Expect(r.ClaimSlots(r.ctx, heir.target, lost, lost)).To(Succeed())
	r.until("the claim is accepted", func() bool { return r.peer(witness, heir).Slots.Equal(twoShards[1]) })
	r.Expect(r.peer(witness, dead).Slots).To(BeEmpty())
	r.Expect(r.ClaimSlots(r.ctx, heir.target, span(0, 0), nil)).To(beRefused("Slot 0 is already busy"))

	r.Expect(r.Forget(r.ctx, heir.target, []admin.NodeID{dead.ID()})).To(Succeed())
	r.until("one FORGET has reached all", func() bool { return r.peer(witness, dead).ID == "" })
}

func raiseEpoch(r *rig) {
	const late = uint64(1_800_000_000_000)
	primary, witness, newcomer := r.start(impatient), r.start(impatient), r.start(impatient)
	r.form(twoShards, primary, witness)

	r.Expect(r.SetConfigEpoch(r.ctx, newcomer.target, late)).To(Succeed())
	r.Expect(r.Meet(r.ctx, newcomer.target, []netip.AddrPort{primary.target.Addr})).To(Succeed())
	r.until("the epoch has spread", func() bool { return r.report(primary).Cluster.CurrentEpoch == late })

	r.Expect(r.ClaimSlots(r.ctx, primary.target, nil, nil)).To(Succeed())
	r.until("the next one is known", func() bool { return r.peer(witness, primary).Epoch == late+1 })
	r.Expect(r.peer(witness, primary).Slots).To(Equal(twoShards[0]))
}
