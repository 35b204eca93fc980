package valkeyfake

import (
	"fmt"
	"math/rand/v2"
	"slices"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// chaos does random things to a cluster, lifts every fault, and returns the nodes that live.
func (l *lab) chaos(seed uint64) []*Node {
	random := rand.New(rand.NewPCG(seed, 1))
	s := l.cluster(1+random.IntN(4), random.IntN(3))
	l.preload(s, 100_000, 1000)
	nodes, c := s.all(), l.NewWriter(random.IntN(admin.SlotCount), 100)
	var heals []func()
	for range 30 {
		a, b := nodes[random.IntN(len(nodes))], nodes[random.IntN(len(nodes))]
		// Refusals and silence are part of the chaos.
		switch random.IntN(14) {
		case 0:
			a.Kill()
		case 1:
			a.Terminate()
		case 2:
			a.Hang()
			heals = append(heals, a.Resume)
		case 3:
			heals = append(heals, l.isolate(a, nodes))
		case 4:
			heals = append(heals, l.Cut(Cut{From: ips(a), To: ips(b), Traffic: Bus | Replication, OneWay: true}))
		case 5:
			if len(heals) > 0 {
				heals[0]()
				heals = heals[1:]
			}
		case 6:
			nodes = append(nodes, l.startAt(ips(a)[0]))
		case 7:
			nodes = append(nodes, l.join(shards{{a}}))
		case 8:
			_ = l.Replicate(ctx, l.at(a), b.ID())
		case 9, 10:
			_ = l.Failover(ctx, l.at(a), []admin.FailoverMode{admin.Coordinated, admin.Force, admin.Takeover}[random.IntN(3)])
		case 11:
			_ = l.move(a, b, a.State().Slots.Lowest(1+random.IntN(9000)))
		case 12:
			_ = l.Forget(ctx, l.at(a), []admin.NodeID{b.ID()})
		case 13:
			a.Meet(b.Addr())
		}
		for _, addr := range ips(nodes...) {
			c.Write(addr)
		}
		l.wait(time.Duration(1<<random.IntN(15)) * time.Millisecond)
	}
	for _, heal := range heals {
		heal()
	}
	l.wait(10 * time.Minute)
	if _, busy := l.NextEvent(); busy {
		l.Expect(slices.ContainsFunc(nodes, (*Node).mayStand)).To(BeTrue(), "only a hopeless election goes on for ever")
	}
	return slices.DeleteFunc(nodes, func(n *Node) bool { return !n.State().Running })
}

func (l *lab) describe(nodes []*Node) string {
	var text strings.Builder
	for _, n := range nodes {
		fmt.Fprintf(&text, "%.4s: %+v\n", n.ID(), l.inspect(n).Replication.LinkUp)
		view, err := l.View(ctx, l.at(n))
		l.must(err)
		for _, p := range view {
			fmt.Fprintf(&text, "  %.4s %v replica=%v of=%.4s epoch=%d %v suspected=%v failed=%v\n",
				p.ID, p.Addr, p.Replica, p.Primary, p.Epoch, p.Slots, p.Suspected, p.Failed)
		}
	}
	return text.String()
}

// Sending only news is sound only if the pings that are left out would have changed nothing.
func TestPingsWouldNotChangeASettledNetwork(t *testing.T) {
	for seed := range uint64(300) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) {
			l := newLab(t, seed)
			nodes := l.chaos(seed)
			before := l.describe(nodes)
			l.lock()
			for _, n := range nodes {
				n.tell(0, 0)
				n.dialSoon()
			}
			l.unlock()
			l.wait(time.Minute)
			if after := l.describe(nodes); after != before {
				t.Errorf("settled as\n%s\nbut pings made it\n%s", before, after)
			}
			for _, n := range nodes {
				l.Expect(n.State().Migrating || l.inspect(n).WritesPaused || n.condemned > 0).To(BeFalse())
				if source := n.State().Source; source != nil {
					l.Expect(n.State().Keys).To(Equal(source.State().Keys))
				}
			}
		})
	}
}

func TestASeedGivesOneRun(t *testing.T) {
	run := func(seed uint64) string {
		l := newLab(t, seed)
		var log strings.Builder
		l.OnChange(func(changes []Change) {
			for _, c := range changes {
				fmt.Fprintln(&log, c.At, c.Node.ID(), c.Kind, c.Slots, c.Keys)
			}
		})
		views := l.describe(l.chaos(seed))
		return log.String() + views
	}
	g := NewWithT(t)
	for seed := range uint64(20) {
		g.Expect(run(seed)).To(And(Equal(run(seed)), Not(Equal(run(seed+1)))))
	}
}

func TestCallersMayRunConcurrently(t *testing.T) {
	l := newLab(t, 1)
	s := l.cluster(3, 1)
	l.must(l.Failover(ctx, l.at(s[0][1]), admin.Coordinated))
	var group sync.WaitGroup
	clients := make([]*client, 4)
	for i := range clients {
		clients[i] = l.client(i, s[0][0])
		group.Go(func() { clients[i].run(time.Second) })
	}
	group.Wait()
	for _, c := range clients {
		l.Expect(c.outcomes[Acknowledged]).To(BeNumerically(">", 800))
		l.Expect(c.missingOn(s[0][1])).To(BeEmpty())
	}
}
