package valkeyfake

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func TestAFullSyncTakesTimeAndLoads(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(1, 0)
	batch := l.preload(s, 1e6, 1000)
	n := l.join(s)
	var seen []ChangeKind
	l.OnChange(func(changes []Change) {
		for _, change := range changes {
			l.Expect(change.Node.State().Running).To(BeTrue(), "the hook may call back")
			seen = append(seen, change.Kind)
		}
	})
	l.must(l.Replicate(ctx, l.at(n), s[0][0].ID()))
	c := l.client(0, s[0][0])
	c.run(7 * time.Second)
	l.Expect(l.inspect(n).Loading).To(BeFalse(), "a compressed snapshot of 1 GB is still on its way")
	c.run(12 * time.Second)
	l.Expect(l.inspect(n)).To(And(HaveField("Loading", true), HaveField("Replication.EverLinked", false)))
	l.Expect(l.Meet(ctx, l.at(n), nil)).To(refusal("LOADING Valkey is loading the dataset in memory"))

	c.run(4 * time.Second)
	slots, keys := n.HeldKeys(batch)
	l.Expect(seen).To(Equal([]ChangeKind{Followed, Flushed, FullySynced}))
	l.Expect(slots).To(Equal(admin.AllSlots()))
	l.Expect(keys).To(BeEquivalentTo(1e6))
	l.Expect(c.missingOn(n)).To(BeEmpty())
	l.Expect(l.inspect(n).Replication.Offset).To(Equal(l.inspect(s[0][0]).Replication.Offset))
}

func TestLiftingTheSyncDelayStartsAWaitingSync(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(1, 0)
	l.must(l.set(s[0][0], admin.SyncDelay, "3600"))
	n := l.join(s)
	l.must(l.Replicate(ctx, l.at(n), s[0][0].ID()))
	l.wait(time.Minute)
	l.Expect(n.State().Synced).To(BeFalse())
	l.must(l.set(s[0][0], admin.SyncDelay, "0"))
	l.wait(time.Second)
	l.Expect(n.State().Synced).To(BeTrue())
}

func TestLagLosesTheLastWritesOfAKilledPrimary(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(1, 1)
	s[0][1].SetHandicap(Handicap{Lag: 10 * time.Millisecond})
	c := l.client(0, s[0][0])
	c.run(100 * time.Millisecond)
	s[0][0].Kill()
	l.settle()
	l.Expect(c.missingOn(s[0][1])).To(Equal(Writes{{91, 100}}))
}

func TestASilentPrimaryKeepsItsLinkUntilTheTimeOut(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(1, 1)
	l.Unplug(ips(s[0][0])[0])
	l.wait(40 * time.Second)
	l.Expect(l.inspect(s[0][1]).Replication).To(And(HaveField("LinkUp", true), HaveField("Silence", BeNumerically(">=", 40*time.Second))))
	l.wait(21 * time.Second)
	l.Expect(l.inspect(s[0][1]).Replication).To(And(HaveField("LinkUp", false), HaveField("EverLinked", true)))
}

func TestAReconnectNeedsThePasswordAndTheBacklog(t *testing.T) {
	for backlog, fullSyncs := range map[string]int{"1mb": 1, "16kb": 2} {
		l := newLab(t, 1, "repl-backlog-size "+backlog)
		s := l.cluster(1, 1)
		l.files["/users.acl"] = strings.Replace(baseACL, ">secret", ">newer", 1)
		l.must(l.LoadACL(ctx, l.at(s[0][0])))
		l.Expect(s[0][1].State().Source).NotTo(BeNil(), "a new password closes no link")

		heal := l.Cut(Cut{From: ips(s[0][0]), To: ips(s[0][1]), Traffic: Replication})
		c := l.client(0, s[0][0])
		c.run(time.Second)
		l.settle()
		heal()
		l.settle()
		l.Expect(s[0][1].State().Source).To(BeNil())

		l.must(l.set(s[0][1], admin.PrimaryAuth, "newer"))
		l.settle()
		l.Expect(c.missingOn(s[0][1])).To(BeEmpty())
		l.Expect(l.Counts().FullSyncs).To(Equal(fullSyncs))
	}
}

func TestAnOlderMajorVersionCannotSync(t *testing.T) {
	for version, synced := range map[string]bool{"9.1.0": true, "10.0.0": false} {
		l := newLab(t, 1)
		l.version = version
		s := l.cluster(1, 0)
		l.version = "9.0.3"
		n := l.join(s)
		l.must(l.Replicate(ctx, l.at(n), s[0][0].ID()))
		l.settle()
		l.Expect(n.State().Synced).To(Equal(synced))
	}
}

func TestMaxmemoryRefusesOrEvicts(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(1, 1)
	batch, c := l.preload(s, 10_000, 1024), l.NewWriter(0, 1024)
	l.must(l.set(s[0][0], admin.MaxMemory, "7mb"))
	l.Expect(c.Write(ips(s[0][0])[0]).Outcome).To(Equal(OutOfMemory))

	l.must(l.set(s[0][0], admin.EvictionPolicy, "allkeys-lru"))
	l.wait(time.Second)
	_, left := s[0][1].HeldKeys(batch)
	l.Expect(left).To(BeEquivalentTo(5120))
	l.Expect(l.Counts().EvictedKeys).To(Equal(10_000 - left))
	l.Expect(c.Write(ips(s[0][0])[0]).Outcome).To(Equal(Acknowledged))

	bySlot, err := l.SlotKeys(ctx, l.at(s[0][0]))
	l.must(err)
	var total int64
	for _, keys := range bySlot {
		total += keys
	}
	l.Expect(total).To(Equal(left + 1))
}

func TestARepointedReplicaStillClaimsToHaveBeenLinked(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(2, 1)
	s[1][0].Kill()
	l.must(l.Replicate(ctx, l.at(s[0][1]), s[1][0].ID()))
	l.settle()
	l.Expect(l.inspect(s[0][1]).Replication.EverLinked).To(BeTrue())
	l.Expect(s[0][1].State().Synced).To(BeFalse())
}
