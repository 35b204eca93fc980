package valkeyfake

import (
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func (l *lab) move(from, to *Node, slots admin.Slots) error {
	return l.MigrateSlots(ctx, l.at(from), []admin.Move{{Slots: slots, To: to.ID()}})
}

func (l *lab) lastJob(n *Node) admin.Migration {
	jobs, err := l.Migrations(ctx, l.at(n))
	l.must(err)
	l.Expect(jobs).NotTo(BeEmpty())
	return jobs[0]
}

func failedWith(message string) OmegaMatcher {
	return And(HaveField("State", admin.MigrationFailed), HaveField("Message", HavePrefix(message)))
}

func TestAMigrationMovesKeysButNoLibraries(t *testing.T) {
	eachSeed(t, func(l *lab) {
		s := l.cluster(2, 1)
		batch, c := l.preload(s, admin.SlotCount, 100), l.client(5, s[0][0])
		l.must(l.LoadLibrary(ctx, l.at(s[0][0]), admin.Library{Code: "#!lua name=lib\nserver.register_function('f', f)"}))
		l.must(l.move(s[0][0], s[1][0], span(0, 99)))
		l.Expect(l.lastJob(s[0][0]).Running()).To(BeTrue())
		c.run(500 * time.Millisecond)
		l.settle()

		for _, n := range []*Node{s[0][0], s[1][0], s[1][1]} {
			l.Expect(l.lastJob(n).State).To(Equal(admin.MigrationSucceeded))
		}
		slots, keys := s[1][1].HeldKeys(batch)
		l.Expect(slots).To(Equal(span(0, 99).Union(span(8192, 16383))))
		l.Expect(keys).To(BeEquivalentTo(8292))
		l.Expect(s[0][1].State().Keys).To(BeEquivalentTo(8092))
		l.Expect(c.missingOn(s[1][1])).To(BeEmpty())
		l.Expect(c.outcomes[Paused]).To(BeNumerically("~", 70, 60))
		l.Expect(s[0][1].Libraries()).To(ConsistOf("lib"))
		l.Expect(s[1][0].Libraries()).To(BeEmpty())
	})
}

func TestMigrationRefusals(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(2, 1)
	a, b := s[0][0], s[1][0]
	l.Expect(l.move(b, a, span(0, 1))).To(refusal("ERR Slots are not served by this node."))
	l.Expect(l.move(a, b, span(0, 9000))).To(refusal("ERR Requested slots span multiple shards"))
	l.Expect(l.move(a, a, span(0, 1))).To(refusal("ERR Target node can not be this node."))
	l.Expect(l.move(a, l.node(), span(0, 1))).To(MatchError(HavePrefix("ERR Unknown node name: ")))
	l.Expect(l.move(s[0][1], b, span(0, 1))).To(refusal("ERR Slot migration can only be used on primary nodes."))
	l.must(l.move(a, s[1][1], span(50, 60)))
	l.Expect(l.move(a, b, span(0, 99))).To(refusal("ERR I am already migrating slot 50."))
	l.settle()
	l.Expect(l.lastJob(a).State).To(Equal(admin.MigrationFailed), "the target is a replica")

	a.OpenSlot(7)
	l.Expect(l.line(a, a).OpenSlots).To(ConsistOf(7))
	l.Expect(l.move(a, b, span(0, 1))).To(refusal("ERR Slots are being manually migrated"))
	a.CloseSlot(7)
	l.Expect(l.move(a, b, span(0, 1))).To(Succeed())
}

func TestAFaultDuringTheSnapshotLeavesTheSlotsWithTheSource(t *testing.T) {
	for name, c := range map[string]struct {
		fault              func(*lab, shards)
		exported, imported string
	}{
		"target killed": {fault: func(_ *lab, s shards) { s[1][0].Kill() }, exported: "Connection lost to target."},
		"target hung":   {fault: func(_ *lab, s shards) { s[1][0].Hang() }, exported: timedOut},
		"source killed": {fault: func(_ *lab, s shards) { s[0][0].Kill() }, imported: "Connection lost to source."},
		"source demoted": {
			fault:    func(l *lab, s shards) { l.must(l.Failover(ctx, l.at(s[0][1]), admin.Coordinated)) },
			exported: "Slots are no longer owned by myself",
		},
		"target demoted": {
			fault:    func(l *lab, s shards) { l.must(l.Failover(ctx, l.at(s[1][1]), admin.Coordinated)) },
			imported: "A failover occurred during slot import",
		},
		"no grant": {
			fault:    func(l *lab, s shards) { l.must(s[1][0].SetUser("repl", "-@write")) },
			imported: "Failed to process command during slot migration.",
		},
		"no room": {
			fault:    func(l *lab, s shards) { l.must(l.set(s[1][0], admin.MaxMemory, "400mb")) },
			imported: "Ran out of memory (OOM) during slot import",
		},
	} {
		t.Run(name, func(t *testing.T) {
			l := newLab(t, 1)
			s := l.cluster(3, 1)
			batch := l.preload(s, 1e6, 1000)
			l.must(l.move(s[0][0], s[1][0], span(0, 4000)))
			l.wait(200 * time.Millisecond)
			c.fault(l, s)
			l.settle()

			if c.exported != "" {
				l.Expect(l.lastJob(s[0][0])).To(failedWith(c.exported))
			} else {
				l.Expect(l.lastJob(s[1][0])).To(failedWith(c.imported))
			}
			held, _ := s[0][1].HeldKeys(batch)
			l.Expect(held).To(Equal(span(0, 5460)))
			l.Expect(l.Counts().SlotsMoved).To(BeZero())
		})
	}
}

func TestAnImportThatDoesNotFitEvictsTheTargetsOwnKeys(t *testing.T) {
	l := newLab(t, 1, "maxmemory-policy allkeys-lru")
	s := l.cluster(2, 0)
	s[0][0].Preload(l.NewBatch(span(0, 99), 20_000, 1000))
	s[1][0].Preload(l.NewBatch(span(9000, 9099), 5000, 1000))
	l.must(l.set(s[1][0], admin.MaxMemory, "10mb"))
	l.must(l.move(s[0][0], s[1][0], span(0, 99)))
	l.settle()
	l.Expect(l.lastJob(s[1][0])).To(failedWith("Ran out of memory"))
	l.Expect(s[1][0].State().Keys).To(BeZero())
}

func TestIOThreadsBreakMigrationsUnderWrites(t *testing.T) {
	for _, version := range []string{"9.0.3", "9.1.0"} {
		eachSeed(t, func(l *lab) {
			l.version = version
			s := l.cluster(2, 0)
			c := l.client(0, s[0][0])
			c.run(time.Millisecond)
			l.must(l.move(s[0][0], s[1][0], span(0, 99)))
			c.run(time.Second)
			l.Expect(l.Counts().SlotsMoved).To(BeZero())
			l.Expect(l.lastJob(s[0][0]).Running() || strings.HasPrefix(version, "9.1")).To(BeTrue())

			l.must(l.CancelMigrations(ctx, l.at(s[0][0])))
			l.Expect(s[1][0].State().Migrating).To(BeFalse())
			l.must(l.set(s[0][0], admin.IOThreads, "1"))
			l.must(l.set(s[1][0], admin.IOThreads, "1"))
			l.must(l.move(s[0][0], s[1][0], span(0, 99)))
			c.run(time.Second)
			l.Expect(l.Counts().SlotsMoved).To(Equal(100))
		}, "io-threads 2")
	}
}

func TestAFailoverNearTheHandoverCanLoseWrites(t *testing.T) {
	lossy := 0
	for seed := range uint64(200) {
		l := newLab(t, seed)
		s := l.cluster(3, 1)
		c := l.client(0, s[0][0])
		l.must(l.move(s[0][0], s[1][0], span(0, 99)))
		l.until(func() bool { return l.inspect(s[0][0]).WritesPaused })
		l.must(l.Failover(ctx, l.at(s[0][1]), admin.Coordinated))
		c.run(time.Second)
		l.settle()
		owner := s[2][0].owner(0).node
		if len(c.missingOn(owner)) > 0 {
			lossy++
		}
	}
	NewWithT(t).Expect(lossy).To(And(BeNumerically(">", 2), BeNumerically("<", 100)))
}

func TestADrainedShardWandersOnlyIfAllowed(t *testing.T) {
	for allowed, wanders := range map[string]bool{"yes": true, "no": false} {
		l := newLab(t, 1, "cluster-allow-replica-migration "+allowed)
		s := l.cluster(2, 1)
		l.must(l.move(s[0][0], s[1][0], span(0, 8191)))
		l.settle()
		l.Expect(l.lastJob(s[1][0]).State).To(Equal(admin.MigrationSucceeded))
		l.Expect(s[0][0].State().Replica).To(Equal(wanders))
		l.Expect(s[0][1].State().Source == s[1][0]).To(Equal(wanders))
	}
}
