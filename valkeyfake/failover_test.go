package valkeyfake

import (
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func TestPlainFailoverLosesNothing(t *testing.T) {
	for _, count := range []int{1, 2, 3} {
		eachSeed(t, func(l *lab) {
			s := l.cluster(count, 2)
			old, heir, sibling := s[0][0], s[0][1], s[0][2]
			c := l.client(0, old)
			c.run(50 * time.Millisecond)
			syncs := l.Counts().FullSyncs

			l.must(l.Failover(ctx, l.at(heir), admin.Coordinated))
			l.Expect(heir.State().Replica).To(BeTrue(), "OK comes before anything happens")
			c.run(300 * time.Millisecond)
			l.settle()

			l.Expect(c.outcomes[Paused]).To(BeNumerically("~", 40, 30))
			l.Expect(l.Counts().Handovers).To(Equal(1))
			l.Expect(l.Counts().FullSyncs).To(Equal(syncs))
			for _, n := range []*Node{old, sibling} {
				l.Expect(n.State().Source).To(BeIdenticalTo(heir))
				l.Expect(c.missingOn(n)).To(BeEmpty())
			}
		})
	}
}

func TestPlainFailoversOnAllShardsAtOnceAllWin(t *testing.T) {
	eachSeed(t, func(l *lab) {
		for _, shard := range l.cluster(5, 1) {
			l.must(l.Failover(ctx, l.at(shard[1]), admin.Coordinated))
		}
		l.wait(300 * time.Millisecond)
		l.Expect(l.Counts().Handovers).To(Equal(5))
	})
}

func TestForcedFailoversOfALivePrimaryLoseWrites(t *testing.T) {
	for _, mode := range []admin.FailoverMode{admin.Force, admin.Takeover} {
		eachSeed(t, func(l *lab) {
			s := l.cluster(3, 1)
			c, syncs := l.client(0, s[0][0]), l.Counts().FullSyncs
			l.must(l.Failover(ctx, l.at(s[0][1]), mode))
			l.Expect(s[0][1].State().Replica).To(Equal(mode == admin.Force))
			c.run(100 * time.Millisecond)
			l.settle()

			_, excused := c.Acknowledged()
			l.Expect(c.missingOn(s[0][0]).Count()).To(BeNumerically("~", 9, 8))
			l.Expect(excused).To(BeEmpty())
			l.Expect(l.Counts().FullSyncs).To(Equal(syncs + 1))
		})
	}
}

func TestPlainFailoverOfAnUnsyncedReplicaOnlyBlocksWrites(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(1, 0)
	l.preload(s, 1000, 100)
	n := l.join(s)
	n.SetHandicap(Handicap{SyncDelay: time.Minute})
	l.must(l.Replicate(ctx, l.at(n), s[0][0].ID()))
	c := l.client(0, s[0][0])

	l.must(l.Failover(ctx, l.at(n), admin.Coordinated))
	c.run(time.Second)
	l.Expect(c.outcomes[Paused]).To(BeZero(), "the primary does not know its replica yet")

	l.must(l.Failover(ctx, l.at(n), admin.Coordinated))
	c.run(6 * time.Second)
	l.Expect(c.outcomes[Paused]).To(BeNumerically("~", 5000, 2))
	l.Expect(n.State().Replica).To(BeTrue())

	l.must(l.Failover(ctx, l.at(n), admin.Force))
	l.settle()
	l.Expect(s[0][0].State().Keys).To(BeZero(), "the empty replica wins, and the old primary copies it")
}

func TestElectionPicksTheMostAdvancedReplica(t *testing.T) {
	eachSeed(t, func(l *lab) {
		s := l.cluster(3, 2)
		s[0][1].SetHandicap(Handicap{Lag: time.Second})
		l.client(0, s[0][0]).run(10 * time.Millisecond)
		s[0][0].Kill()
		l.Expect(l.Failover(ctx, l.at(s[0][2]), admin.Coordinated)).
			To(refusal("ERR Master is down or failed, please use CLUSTER FAILOVER FORCE"))

		l.Expect(l.until(isPrimary(s[0][2]))).To(BeNumerically("~", 7*time.Second, time.Second))
		l.settle()
		l.Expect(s[0][1].State().Source).To(BeIdenticalTo(s[0][2]))
		l.Expect(l.line(s[1][1], s[0][0]).Failed).To(BeTrue())
		l.Expect(l.Counts().Elections).To(Equal(1))
	})
}

func TestANeverSyncedReplicaIsElectedOnlyWithoutAValidityFactor(t *testing.T) {
	for factor, elected := range map[string]bool{"10": false, "0": true} {
		l := newLab(t, 1, "cluster-replica-validity-factor "+factor)
		s := l.cluster(3, 0)
		n := l.join(s, "--primaryauth", "wrong")
		l.must(l.Replicate(ctx, l.at(n), s[0][0].ID()))
		l.settle()
		l.Expect(l.inspect(n).Replication).To(Equal(admin.Replication{Replica: true, PrimaryHost: "10.0.0.1", Offset: 1}))
		s[0][0].Kill()
		l.settle()
		l.Expect(n.State().Replica).To(Equal(!elected))
	}
}

func TestWithoutAMajorityOnlyTakeoverWorks(t *testing.T) {
	eachSeed(t, func(l *lab) {
		s := l.cluster(3, 1)
		s[0][0].Kill()
		s[1][0].Kill()
		l.wait(20 * time.Second)
		l.must(l.Failover(ctx, l.at(s[0][1]), admin.Force))
		l.settle()
		c := l.NewWriter(admin.SlotCount-1, 1)
		l.Expect(s[0][1].State().Replica).To(BeTrue())
		l.Expect(l.line(s[2][0], s[0][0])).To(And(HaveField("Suspected", true), HaveField("Failed", false)))

		l.must(l.Failover(ctx, l.at(s[0][1]), admin.Takeover))
		l.must(l.Failover(ctx, l.at(s[1][1]), admin.Takeover))
		l.Expect(s[0][1].State().Epoch).To(Equal(s[1][1].State().Epoch))
		l.wait(4900 * time.Millisecond)
		l.Expect(c.Write(ips(s[2][0])[0]).Outcome).To(Equal(ClusterDown))
		l.wait(200 * time.Millisecond)
		l.Expect(c.Write(ips(s[2][0])[0]).Outcome).To(Equal(Acknowledged))
		l.Expect(s[0][1].State().Epoch).NotTo(Equal(s[1][1].State().Epoch))
	})
}

func TestACutOffPrimaryAcknowledgesWritesThatAreLost(t *testing.T) {
	eachSeed(t, func(l *lab) {
		s := l.cluster(3, 1)
		c := l.client(0, s[0][0])
		c.run(20 * time.Millisecond)
		heal := l.isolate(s[0][0], s.except(s[0][0]))
		c.run(12 * time.Second)
		heal()
		l.settle()

		_, cutOff := c.Acknowledged()
		l.Expect(c.outcomes[ClusterDown]).To(BeNumerically(">", 4000))
		l.Expect(cutOff.Count()).To(BeNumerically(">=", 5000))
		l.Expect(c.missingOn(s[0][0])).To(Equal(cutOff))
		l.Expect(l.inspect(s[1][0]).Cluster.Suspects).To(BeZero())
	})
}

func TestEitherSideOfACutNeedsAMomentToCatchUp(t *testing.T) {
	for side := range 2 {
		l := newLab(t, 1)
		s := l.cluster(1, 1)
		c := l.client(0, s[0][0])
		l.isolate(s[0][side], s.except(s[0][side]))()
		l.Expect(c.Write(ips(s[0][0])[0]).CutOff).To(BeTrue())
		l.wait(catchUpTime)
		l.Expect(c.Write(ips(s[0][0])[0])).To(And(HaveField("Outcome", Acknowledged), HaveField("CutOff", false)))
	}
}

func TestAResumedPrimaryAcknowledgesAQueuedWrite(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(1, 1)
	c := l.client(0, s[0][0])
	s[0][0].Hang()
	c.run(time.Millisecond)
	l.must(l.Failover(ctx, l.at(s[0][1]), admin.Takeover))
	l.wait(8 * time.Second)
	s[0][0].Resume()
	l.settle()

	_, cutOff := c.Acknowledged()
	l.Expect(c.missingOn(s[0][0])).To(And(Equal(Writes{{1, 1}}), Equal(cutOff)))
}

func TestAResumedNodeReadsOnlyTheLastWordsThatReachedIt(t *testing.T) {
	for _, cut := range []bool{false, true} {
		l := newLab(t, 1)
		s := l.cluster(3, 0)
		sleeper, speaker, heal := s[2][0], s[0][0], func() {}
		s[1][0].Kill()
		sleeper.Hang()
		if cut {
			heal = l.isolate(sleeper, s.except(sleeper))
		}
		l.must(l.ClaimSlots(ctx, l.at(speaker), nil, nil))
		epoch := l.inspect(speaker).Cluster.CurrentEpoch
		l.wait(time.Second)
		speaker.Kill()
		heal()
		sleeper.Resume()
		l.Expect(l.inspect(sleeper).Cluster.CurrentEpoch == epoch).To(Equal(!cut))
	}
}

func TestOneWayCutMakesOnlyOneSideSuspicious(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(3, 0)
	l.Cut(Cut{From: ips(s[0][0]), To: ips(s[1][0]), Traffic: Bus, OneWay: true})
	l.settle()
	l.Expect(l.line(s[1][0], s[0][0]).Suspected).To(BeTrue())
	l.Expect(l.inspect(s[0][0]).Cluster.Suspects).To(BeZero())
}

func TestSigtermHandsOverOnlyWithThreeShards(t *testing.T) {
	for count, handovers := range map[int]int{1: 0, 2: 0, 3: 1} {
		eachSeed(t, func(l *lab) {
			s := l.cluster(count, 1)
			c := l.client(0, s[0]...)
			c.run(10 * time.Millisecond)
			s[0][0].Terminate()
			c.run(time.Second)
			l.Expect(s[0][0].State()).To(And(HaveField("Running", false), HaveField("ExitCode", 0)))
			l.Expect(l.Counts().Shutdowns).To(Equal(handovers))
			l.Expect(c.missingOn(s[0][1])).To(BeEmpty())
		})
	}
}

func TestSigtermWaitsForAHungReplica(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(3, 1)
	s[0][1].Hang()
	s[0][0].Terminate()
	l.Expect(l.inspect(s[0][0]).WritesPaused).To(BeTrue())
	l.Expect(l.until(func() bool { return !s[0][0].State().Running })).To(BeNumerically("~", 10*time.Second, cronPeriod))
}

func TestSafeKeepsASlotOwnerRunning(t *testing.T) {
	l := newLab(t, 1, "shutdown-on-sigterm failover safe")
	s := l.cluster(3, 1)
	s[0][0].Terminate()
	s[1][1].Terminate()
	l.settle()
	l.Expect(s[0][0].State()).To(And(HaveField("Running", true), HaveField("Replica", false)))
	l.Expect(s[1][1].State().Running).To(BeFalse())
}

func TestASlotlessShardFailsOver(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(2, 0)
	s = append(s, []*Node{l.join(s)})
	replica := l.join(s)
	l.must(l.Replicate(ctx, l.at(replica), s[2][0].ID()))
	l.settle()
	l.must(l.Failover(ctx, l.at(replica), admin.Coordinated))
	l.settle()
	l.Expect(s[2][0].State().Source).To(BeIdenticalTo(replica))
}
