package valkeyfake

import (
	"net/netip"
	"os"
	"syscall"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func TestAClusterFormsAndFallsSilent(t *testing.T) {
	for _, first := range []string{"10.0.0.0", "fd00::"} {
		l := newLab(t, 1)
		l.next = netip.MustParseAddr(first)
		all := l.cluster(3, 1).all()
		highest := l.inspect(all[0]).Cluster.CurrentEpoch
		for _, n := range all {
			l.Expect(n.State().Epoch).To(BeNumerically("<=", highest))
			l.Expect(l.inspect(n).Cluster).To(Equal(admin.ClusterInfo{
				OK: true, KnownNodes: 6, SlotsAssigned: admin.SlotCount, SlotsOK: admin.SlotCount, Epoch: n.State().Epoch,
				CurrentEpoch: highest,
			}))
			l.Expect(n.State().Peers).To(HaveLen(5))
		}
		_, busy := l.NextEvent()
		l.Expect(busy).To(BeFalse())
	}
}

func TestTopologyCommandsRefuseAsTheServerDoes(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(2, 1)
	primary, replica := l.at(s[0][0]), l.at(s[0][1])
	l.Expect(l.AddSlots(ctx, primary, span(9000, 9001))).To(refusal("ERR Slot 9000 is already busy"))
	l.Expect(l.SetConfigEpoch(ctx, primary, 9)).To(MatchError(ContainSubstring("does not know any other node")))
	l.Expect(l.Replicate(ctx, replica, "x")).To(refusal("ERR Unknown node x"))
	l.Expect(l.Replicate(ctx, replica, replica.ID)).To(refusal("ERR Can't replicate myself"))
	l.Expect(l.Replicate(ctx, replica, s[1][1].ID())).To(refusal("ERR I can only replicate a master, not a replica."))
	l.Expect(l.Replicate(ctx, primary, s[1][0].ID())).To(MatchError(ContainSubstring("must be empty")))
	l.Expect(l.Failover(ctx, primary, admin.Force)).To(refusal("ERR You should send CLUSTER FAILOVER to a replica"))
	l.Expect(l.Forget(ctx, replica, []admin.NodeID{primary.ID})).To(refusal("ERR Can't forget my master!"))
	l.Expect(l.Forget(ctx, replica, []admin.NodeID{replica.ID})).To(refusal("ERR I tried hard but I can't forget myself..."))
	l.Expect(l.Forget(ctx, replica, []admin.NodeID{"x"})).To(Succeed())
}

func TestSilenceAndRefusalAreToldApart(t *testing.T) {
	l := newLab(t, 1)
	n := l.node()
	ask := func() error { return l.LoadACL(ctx, l.at(n)) }
	silence := And(MatchError(admin.ErrUnreachable), MatchError(os.ErrDeadlineExceeded))

	heal := l.Cut(Cut{To: ips(n), Traffic: Operator})
	l.Expect(ask()).To(silence)
	l.Expect(l.NewWriter(0, 1).Write(ips(n)[0]).Outcome).To(Equal(ClusterDown))
	heal()
	l.Expect(ask()).To(Succeed())
	n.Hang()
	l.Expect(ask()).To(silence)
	n.Kill()
	l.Expect(ask()).To(And(MatchError(admin.ErrUnreachable), MatchError(syscall.ECONNREFUSED)))
	l.Unplug(ips(n)[0])
	l.Expect(ask()).To(silence)
	l.startAt(ips(n)[0])
	l.Expect(ask()).To(MatchError(admin.ErrWrongNode))
}

func TestMeetingNobodyLeavesAHandshakeForAWhile(t *testing.T) {
	l := newLab(t, 1)
	n := l.node()
	l.must(l.Meet(ctx, l.at(n), []netip.AddrPort{netip.MustParseAddrPort("10.9.9.9:6379")}))
	l.wait(4 * time.Second)
	l.Expect(l.View(ctx, l.at(n))).To(ContainElement(HaveField("Handshake", true)))
	l.wait(2 * time.Second)
	l.Expect(l.View(ctx, l.at(n))).To(ConsistOf(admin.Peer{ID: n.ID(), Myself: true}))
}

func TestInALargeClusterAHandshakeMayTellNoSlots(t *testing.T) {
	const count = 30
	meetAll := func() (*lab, []*Node) {
		l, all := newLab(t, 1), []*Node{}
		for i := range count {
			n := l.node()
			l.must(l.SetConfigEpoch(ctx, l.at(n), uint64(i+1)))
			l.must(l.AddSlots(ctx, l.at(n), span(i*admin.SlotCount/count, (i+1)*admin.SlotCount/count-1)))
			all = append(all, n)
		}
		l.wait(time.Second)
		for i, n := range all {
			l.meet(n, all[:i]...)
		}
		l.wait(2 * time.Second)
		return l, all
	}
	ignorant := func(l *lab, all []*Node) (nodes int) {
		for _, n := range all {
			info := l.inspect(n).Cluster
			l.Expect(info.KnownNodes).To(Equal(count))
			if info.SlotsAssigned < admin.SlotCount {
				nodes++
			}
		}
		return nodes
	}

	l, all := meetAll()
	l.Expect(ignorant(l, all)).To(BeNumerically(">", 0))
	l.settle()
	l.Expect(ignorant(l, all)).To(BeZero(), "pings make up for it in the end")

	l, all = meetAll()
	for _, n := range all {
		l.meet(n, all...)
	}
	l.wait(200 * time.Millisecond)
	l.Expect(ignorant(l, all)).To(BeZero(), "a second MEET does so at once")
}

func TestANewPrimaryServesOnlyAfterTheRejoinDelay(t *testing.T) {
	l := newLab(t, 1)
	n := l.node()
	l.wait(3 * time.Second)
	l.must(l.AddSlots(ctx, l.at(n), admin.AllSlots()))
	l.wait(4 * time.Second)
	l.Expect(n.State().ClusterOK).To(BeFalse())
	l.wait(time.Second)
	l.Expect(n.State().ClusterOK).To(BeTrue())
}

func TestOneMeetMergesTwoClusters(t *testing.T) {
	eachSeed(t, func(l *lab) {
		a, b := l.cluster(3, 1), l.cluster(1, 1)
		l.meet(a[0][1], b[0][1])
		l.settle()
		owned := 0
		for _, n := range append(a.all(), b.all()...) {
			l.Expect(n.State().Peers).To(HaveLen(7))
			owned += n.State().Slots.Count()
		}
		l.Expect(owned).To(Equal(admin.SlotCount))
	})
}

func TestAForgottenNodeThatLivesComesBack(t *testing.T) {
	eachSeed(t, func(l *lab) {
		s := l.cluster(3, 1)
		victim := s[0][1]
		l.forget(victim, s[1][0])
		l.wait(2 * time.Second)
		l.Expect(s[2][1].Knows(victim)).To(BeFalse())
		l.wait(55 * time.Second)
		l.Expect(s[0][0].Knows(victim)).To(BeFalse())
		l.Expect(victim.State().Source).To(BeIdenticalTo(s[0][0]))
		l.settle()
		l.Expect(l.line(s[2][1], victim).Primary).To(Equal(s[0][0].ID()))
	})
}

func TestAMemberThatMissedTheBanBringsADeadIDBack(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(3, 1)
	dead, away := s[0][1], s[1][1]
	heal := l.isolate(away, s.except(away))
	dead.Kill()
	l.forget(dead, s[0][0])
	l.wait(70 * time.Second)
	l.Expect(s[2][0].Knows(dead)).To(BeFalse())
	heal()
	l.settle()
	l.Expect(s[2][0].Knows(dead)).To(BeTrue())
}

func TestForgettingADeadOwnerBlocksItsElection(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(3, 1)
	heir := s[0][1]
	s[0][0].Kill()
	l.forget(s[0][0], s[1][0])
	l.wait(20 * time.Second)
	l.must(l.Failover(ctx, l.at(heir), admin.Force))
	l.wait(10 * time.Second)
	l.Expect(l.line(s[2][0], heir)).To(And(HaveField("Replica", true), HaveField("Primary", BeEmpty())))
	l.Expect(l.NewWriter(0, 1).Write(ips(s[2][0])[0]).Outcome).To(Equal(ClusterDown))

	l.must(l.Failover(ctx, l.at(heir), admin.Takeover))
	l.settle()
	l.Expect(l.inspect(s[2][0]).Cluster.SlotsOK).To(Equal(admin.SlotCount))
	l.Expect(heir.Knows(s[0][0])).To(BeFalse())
}

func TestADeadNodesSlotsAreLearnedOnlyByClaimingThem(t *testing.T) {
	eachSeed(t, func(l *lab) {
		s := l.cluster(3, 0)
		dead, slots := s[2][0], s[2][0].State().Slots
		dead.Kill()
		n := l.join(s[:2])
		l.settle()
		l.Expect(l.line(n, dead).Slots).To(BeEmpty())
		l.Expect(n.State().KnowsSlots).To(BeFalse())

		l.must(l.AddSlots(ctx, l.at(n), slots))
		l.settle()
		l.Expect(l.line(n, dead).Slots).To(Equal(slots))

		l.must(l.ClaimSlots(ctx, l.at(n), slots, admin.AllSlots()))
		l.settle()
		l.Expect(l.line(s[0][0], n).Slots).To(Equal(slots))
	})
}

func TestAHungOwnerDropsTheKeysOfClaimedSlots(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(3, 0)
	l.preload(s, 3000, 100)
	n := l.join(s)
	s[0][0].Hang()
	l.must(l.ClaimSlots(ctx, l.at(n), s[0][0].State().Slots, admin.AllSlots()))
	l.settle()
	l.Expect(s[0][0].State().Keys).To(BeNumerically(">", 0))
	s[0][0].Resume()
	l.settle()
	l.Expect(s[0][0].State()).To(And(HaveField("Keys", BeZero()), HaveField("Slots", BeEmpty())))
}

func TestANewcomerAtAPrimarysAddressWipesItsReplica(t *testing.T) {
	for name, c := range map[string]struct {
		args  []string
		acl   string
		wiped bool
	}{
		"same password":  {acl: baseACL, wiped: true},
		"sync delay":     {acl: baseACL, args: []string{"--repl-diskless-sync-delay", "3600"}},
		"other password": {acl: "user repl on >other +@all ~*"},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, 1)
			s := l.cluster(1, 1)
			l.preload(s, 1000, 100)
			s[0][0].Kill()
			l.files["/users.acl"] = c.acl
			newcomer := l.startAt(ips(s[0][0])[0], c.args...)
			l.wait(3 * time.Second)

			l.Expect(s[0][1].State().Keys == 0).To(Equal(c.wiped))
			l.Expect(l.line(s[0][1], s[0][0])).To(And(HaveField("Addr", netip.AddrPort{}), HaveField("Failed", true)))
			l.Expect(s[0][1].Knows(newcomer)).To(BeFalse())
		})
	}
}

func TestFullCoverageTakesEveryShardDown(t *testing.T) {
	for coverage, outcome := range map[string]Outcome{"yes": ClusterDown, "no": Moved} {
		l := newLab(t, 1, "cluster-require-full-coverage "+coverage)
		s := l.cluster(3, 0)
		s[0][0].Kill()
		l.settle()
		l.Expect(l.NewWriter(0, 1).Write(ips(s[1][0])[0]).Outcome).To(Equal(outcome))
	}
}

func TestTheAnsweringNodeChoosesTheEndpoint(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(2, 0)
	told := func() string { return l.NewWriter(0, 1).Write(ips(s[1][0])[0]).Endpoint.Host }
	l.Expect(told()).To(Equal("10.0.0.1"))
	l.must(l.set(s[1][0], admin.EndpointType, "hostname"))
	l.must(l.set(s[0][0], "cluster-announce-hostname", "a.example"))
	l.Expect(told()).To(Equal("?"))
	l.wait(time.Second)
	routes, _ := l.SlotMap(ips(s[1][0])[0])
	l.Expect(routes[0]).To(Equal(Route{span(0, 8191), Endpoint{"a.example", s[0][0].Addr()}}))
}
