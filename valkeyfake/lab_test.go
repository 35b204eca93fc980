package valkeyfake

import (
	"context"
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

const baseConf = `cluster-enabled yes
protected-mode no
aclfile /users.acl
primaryuser repl
primaryauth secret
cluster-node-timeout 5000
cluster-require-full-coverage no
cluster-allow-replica-migration no
repl-diskless-sync-delay 0
shutdown-on-sigterm failover
`

var (
	ctx     = context.Background()
	epoch   = time.Date(2030, 1, 1, 0, 0, 0, 0, time.UTC)
	baseACL = "user default off\n" +
		"user op on >pw " + strings.Join(admin.OperatorGrants(), " ") + "\n" +
		"user repl on >secret " + strings.Join(admin.ReplicationGrants(), " ") + "\n"
)

// lab is a network, the files that its nodes read, and shorthand for driving them.
type lab struct {
	*WithT
	*Network
	tb      testing.TB
	files   map[string]string
	version string
	trust   admin.Trust
	next    netip.Addr
}

func newLab(tb testing.TB, seed uint64, conf ...string) *lab {
	return &lab{
		WithT: NewWithT(tb), Network: New(seed, epoch), tb: tb, version: "9.1.0", next: netip.MustParseAddr("10.0.0.0"),
		files: map[string]string{"/valkey.conf": baseConf + strings.Join(conf, "\n"), "/users.acl": baseACL},
	}
}

// eachSeed runs a test under several timings.
func eachSeed(t *testing.T, test func(l *lab), conf ...string) {
	for seed := range uint64(20) {
		t.Run(fmt.Sprint(seed), func(t *testing.T) { test(newLab(t, seed, conf...)) })
	}
}

func (l *lab) must(err error) {
	if err != nil {
		l.tb.Helper()
		l.tb.Fatal(err)
	}
}

func (l *lab) startAt(addr netip.Addr, args ...string) *Node {
	return l.Start(Process{Addr: addr, Version: l.version, Args: append([]string{"/valkey.conf"}, args...), ReadFile: func(path string) (string, bool) {
		content, ok := l.files[path]
		return content, ok
	}})
}

func (l *lab) node(args ...string) *Node {
	l.next = l.next.Next()
	return l.startAt(l.next, args...)
}

func (l *lab) at(n *Node) admin.Target {
	return admin.Target{Addr: n.Addr(), ID: n.ID(), User: "op", Password: "pw", TLS: l.trust}
}

func (l *lab) wait(d time.Duration) { l.Advance(l.Now().Add(d)) }

// settle runs until nothing is left to happen.
func (l *lab) settle() {
	limit := l.Now().Add(10 * time.Minute)
	for at, ok := l.NextEvent(); ok; at, ok = l.NextEvent() {
		if at.After(limit) {
			l.tb.Helper()
			l.tb.Fatal("the network does not settle")
		}
		l.Advance(at)
	}
	l.wait(5 * time.Second)
}

// until returns how long it took for done to hold.
func (l *lab) until(done func() bool) time.Duration {
	start := l.Now()
	for !done() {
		at, ok := l.NextEvent()
		if !ok || at.Sub(start) > 10*time.Minute {
			l.tb.Helper()
			l.tb.Fatal("what the test waits for does not happen")
		}
		l.Advance(at)
	}
	return l.Now().Sub(start)
}

// shards holds each shard's nodes, its first primary first.
type shards [][]*Node

func (s shards) all() (nodes []*Node) {
	for _, shard := range s {
		nodes = append(nodes, shard...)
	}
	return nodes
}

func (s shards) except(out ...*Node) []*Node {
	nodes := s.all()
	for _, n := range out {
		nodes = without(nodes, n)
	}
	return nodes
}

func span(first, last int) admin.Slots { return admin.Slots{{First: first, Last: last}} }

func (l *lab) meet(n *Node, others ...*Node) {
	addrs := make([]netip.AddrPort, len(others))
	for i, other := range others {
		addrs[i] = other.Addr()
	}
	l.must(l.Meet(ctx, l.at(n), addrs))
}

func (l *lab) cluster(count, replicas int) shards {
	s := make(shards, count)
	for i := range s {
		for range replicas + 1 {
			s[i] = append(s[i], l.node())
		}
		l.must(l.SetConfigEpoch(ctx, l.at(s[i][0]), uint64(i+1)))
		l.must(l.AddSlots(ctx, l.at(s[i][0]), span(i*admin.SlotCount/count, (i+1)*admin.SlotCount/count-1)))
	}
	all := s.all()
	for i, n := range all {
		l.meet(n, all[:i]...)
	}
	l.settle()
	for _, shard := range s {
		for _, n := range shard[1:] {
			l.must(l.Replicate(ctx, l.at(n), shard[0].ID()))
		}
	}
	l.settle()
	return s
}

func (l *lab) join(s shards, args ...string) *Node {
	n := l.node(args...)
	l.meet(n, s.all()...)
	l.wait(time.Second)
	return n
}

func (l *lab) preload(s shards, keys, size int64) *Batch {
	b := l.NewBatch(admin.AllSlots(), keys, size)
	for _, shard := range s {
		shard[0].Preload(b)
	}
	return b
}

func (l *lab) inspect(n *Node) admin.Report {
	report, err := l.Inspect(ctx, l.at(n))
	l.must(err)
	return report
}

func (l *lab) line(viewer, subject *Node) *admin.Peer {
	view, err := l.View(ctx, l.at(viewer))
	l.must(err)
	return view.Find(subject.ID())
}

func (l *lab) set(n *Node, name admin.Setting, value string) error {
	return l.Configure(ctx, l.at(n), map[admin.Setting]string{name: value})
}

func (l *lab) forget(subject *Node, viewers ...*Node) {
	for _, n := range viewers {
		l.must(l.Forget(ctx, l.at(n), []admin.NodeID{subject.ID()}))
	}
}

func ips(nodes ...*Node) (addrs []netip.Addr) {
	for _, n := range nodes {
		addrs = append(addrs, n.Addr().Addr())
	}
	return addrs
}

func (l *lab) isolate(n *Node, from []*Node) func() {
	return l.Cut(Cut{From: ips(n), To: ips(from...), Traffic: Bus | Replication})
}

// client writes once a millisecond, follows redirects, and tries a seed when it gets no answer.
type client struct {
	*Writer
	lab      *lab
	addr     netip.Addr
	seeds    []netip.Addr
	outcomes map[Outcome]int
}

func (l *lab) client(slot int, seeds ...*Node) *client {
	return &client{Writer: l.NewWriter(slot, 100), lab: l, addr: ips(seeds...)[0], seeds: ips(seeds...), outcomes: map[Outcome]int{}}
}

func (c *client) run(d time.Duration) {
	for i := range int(d / time.Millisecond) {
		reply := c.Write(c.addr)
		c.outcomes[reply.Outcome]++
		switch reply.Outcome {
		case Moved:
			c.addr = reply.Endpoint.Addr.Addr()
		case Refused, NoAnswer:
			c.addr = c.seeds[i%len(c.seeds)]
		default:
		}
		c.lab.wait(time.Millisecond)
	}
}

func (c *client) missingOn(n *Node) Writes {
	all, _ := c.Acknowledged()
	return all.Without(n.HeldWrites(c.Writer))
}

func isPrimary(n *Node) func() bool { return func() bool { return !n.State().Replica } }

func refusal(text string) OmegaMatcher { return MatchError(admin.Refusal(text)) }
