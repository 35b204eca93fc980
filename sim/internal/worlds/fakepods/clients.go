package fakepods

import (
	"math/bits"
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

const (
	// Clients write to 2^writerBits slots, evenly spaced, in turn.
	writerBits = 5
	// A write that fails is tried again after a pause that doubles between these.
	firstRetry = 10 * time.Millisecond
	lastRetry  = 250 * time.Millisecond
	maxHops    = 3
	dnsTTL     = time.Second
	// While servers change, a new client connects this often and reads the slot map.
	newcomerEvery = 250 * time.Millisecond
)

// clients are those of one cluster, and all that they were told is stored.
type clients struct {
	fleet   *Fleet
	cluster types.NamespacedName

	// interval is zero while there is no traffic.
	interval  time.Duration
	nextWrite time.Time
	writers   []*writer
	// active is the part of writers that has the current value size.
	active   []*writer
	waiting  []*writer
	turn     int
	newcomer time.Time

	seeds      []netip.Addr
	resolvedAt time.Time
	seedTurn   int
	entrance   entrance

	batches   []*batch
	lastDeath death
	loadedAt  time.Time
	stalls    []world.Stall
	evicted   int64
}

// writer writes to one slot, and waits for each write before it sends the next.
type writer struct {
	*valkeyfake.Writer
	slot int
	addr netip.Addr
	// since is when the write in hand was first sent. pause is zero unless it has failed.
	since, retryAt time.Time
	pause          time.Duration
	// gone are the acknowledged writes that no server holds any more, but for those that were evicted.
	gone, evicted valkeyfake.Writes
}

func (f *Fleet) clientsOf(cluster types.NamespacedName) *clients {
	for _, c := range f.clients {
		if c.cluster == cluster {
			return c
		}
	}
	c := &clients{fleet: f, cluster: cluster}
	f.clients = append(f.clients, c)
	return c
}

// Drive sets the traffic of a cluster's clients.
func (f *Fleet) Drive(cluster types.NamespacedName, traffic world.Traffic) {
	c := f.clientsOf(cluster)
	for _, w := range c.waiting {
		c.stalls = append(c.stalls, c.stall(w))
	}
	c.interval, c.active, c.waiting = 0, nil, nil
	if traffic.WritesPerSecond == 0 {
		return
	}
	c.interval, c.nextWrite = time.Second/time.Duration(traffic.WritesPerSecond), f.now
	const spacing = admin.SlotCount >> writerBits
	for i := range uint8(1 << writerBits) {
		// Reversing the bits has consecutive writes go to distant slots.
		slot := int(bits.Reverse8(i)>>(8-writerBits))*spacing + spacing/2
		c.active = append(c.active, &writer{Writer: f.network.NewWriter(slot, int64(traffic.ValueBytes)), slot: slot})
	}
	c.writers = append(c.writers, c.active...)
}

func (c *clients) next() (time.Time, bool) {
	next := c.nextWrite
	for _, w := range c.waiting {
		if w.retryAt.Before(next) {
			next = w.retryAt
		}
	}
	return next, c.interval != 0
}

// act sends the writes that are due.
func (c *clients) act() {
	now := c.fleet.now
	if c.interval == 0 {
		return
	}
	still := c.waiting[:0]
	for _, w := range c.waiting {
		if w.retryAt.After(now) || !c.attempt(w) {
			still = append(still, w)
		}
	}
	c.waiting = still
	if !c.nextWrite.After(now) {
		c.nextWrite, c.turn = now.Add(c.interval), c.turn+1
		if w := c.active[c.turn%len(c.active)]; w.pause == 0 {
			if w.since = now; !c.attempt(w) {
				c.waiting = append(c.waiting, w)
			}
		}
	}
	if !c.newcomer.After(now) && now.Sub(c.fleet.changedAt) < 2*time.Second {
		c.newcomer = now.Add(newcomerEvery)
		c.readSlotMap()
	}
}

func (c *clients) attempt(w *writer) (acknowledged bool) {
	if !c.send(w) {
		w.pause = min(max(2*w.pause, firstRetry), lastRetry)
		w.retryAt = c.fleet.now.Add(w.pause)
		return false
	}
	if w.pause != 0 {
		c.stalls, w.pause = append(c.stalls, c.stall(w)), 0
	}
	return true
}

func (c *clients) stall(w *writer) world.Stall {
	return world.Stall{From: w.since.Sub(c.fleet.epoch), To: c.fleet.now.Sub(c.fleet.epoch)}
}

func (c *clients) send(w *writer) bool {
	for range maxHops {
		p := c.serverAt(w.addr)
		if p == nil {
			if w.addr, p = c.seed(); p == nil {
				return false
			}
		}
		switch reply := w.Write(w.addr); reply.Outcome {
		case valkeyfake.Acknowledged:
			return true
		case valkeyfake.Paused:
			return false
		case valkeyfake.Moved:
			if w.addr = c.follow(p, reply.Endpoint, w.slot); w.addr.IsValid() {
				continue
			}
		}
		break
	}
	w.addr = netip.Addr{}
	return false
}

// serverAt returns the cluster's own server at an address. Another cluster's would refuse these clients.
func (c *clients) serverAt(addr netip.Addr) *process {
	if p := c.fleet.byNode[c.fleet.network.NodeAt(addr)]; p != nil && p.cluster == c.cluster {
		return p
	}
	return nil
}

// seed picks the next of the addresses behind the cluster's endpoint.
func (c *clients) seed() (netip.Addr, *process) {
	if host := c.fleet.Services.Entrance(c.cluster); host != "" {
		c.seeds, c.resolvedAt = c.fleet.reach(host, admin.ClientPort), time.Time{}
	} else if now := c.fleet.now; now.Sub(c.resolvedAt) >= dnsTTL {
		c.seeds, c.resolvedAt = c.fleet.Resolve(c.cluster.Name+"."+c.cluster.Namespace+".svc"), now
	}
	if len(c.seeds) == 0 {
		return netip.Addr{}, nil
	}
	c.seedTurn++
	addr := c.seeds[c.seedTurn%len(c.seeds)]
	return addr, c.serverAt(addr)
}

// follow returns the pod that a client gets to where a server has sent it for a slot, if any.
func (c *clients) follow(sender *process, to valkeyfake.Endpoint, slot int) netip.Addr {
	if throughService(to) && to.Host != "?" {
		return c.followPort(sender, to, slot)
	}
	if _, err := netip.ParseAddr(to.Host); err == nil || to.Host == "" || len(c.fleet.Resolve(to.Host)) > 0 {
		return to.Addr.Addr()
	}
	notice := world.Notice{Kind: world.Misdirected, Detail: to.Host}
	if meant := c.owner(sender, slot); meant != nil {
		notice.Meant = meant.Pod.Name
	}
	c.fleet.notice(sender, notice)
	return netip.Addr{}
}

// readSlotMap looks at every endpoint for "?", and tries one of them and each that is a Service's.
func (c *clients) readSlotMap() {
	named := func(p *process) bool { return p.cluster == c.cluster && p.Pod.Spec.Hostname != "" }
	if !c.fleet.Services.Any() && len(c.fleet.where(named)) == 0 {
		return
	}
	addr, p := c.seed()
	if p == nil {
		return
	}
	routes, _ := c.fleet.network.SlotMap(addr)
	for i, route := range routes {
		if route.Primary.Host == "?" || i == c.turn%len(routes) || throughService(route.Primary) {
			c.follow(p, route.Primary, route.Slots[0].First)
		}
	}
	c.checkEntrance(p, routes)
}
