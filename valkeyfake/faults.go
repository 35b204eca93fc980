package valkeyfake

import (
	"net/netip"
	"slices"
	"time"
)

// Kill ends the process at once. Its address then refuses connections.
func (n *Node) Kill() {
	defer n.net.lock().unlock()
	n.exit(exitKilled, "killed")
}

// Unplug takes the host at addr away: any process there ends without a word, and the
// address is silent until another starts.
func (w *Network) Unplug(addr netip.Addr) {
	defer w.lock().unlock()
	w.host(addr).unplug()
}

func (h *host) unplug() {
	h.plugged = false
	if h.node != nil {
		h.node.exit(exitKilled, "host gone")
	}
	h.checkWires()
}

// Hang stops the process, as SIGSTOP does: connections stay open and nothing is answered.
func (n *Node) Hang() {
	defer n.net.lock().unlock()
	if n.awake() {
		n.flushStreams()
		n.leaveLastWords()
		n.hung = true
		n.reconnect()
	}
}

// Resume lets a hung process go on. It serves its waiting clients before it reads the bus.
func (n *Node) Resume() {
	defer n.net.lock().unlock()
	if !n.hung {
		return
	}
	n.hung = false
	n.isolatedUntil = n.net.now + catchUpTime
	for _, c := range n.queued {
		n.write(c)
	}
	for _, t := range n.overdue {
		n.net.schedule(t, 0)
	}
	n.queued, n.overdue = nil, nil
	n.hearLastWords()
	n.host.reconnect()
	n.reconsider()
}

// hearLastWords handles the pings that waited in a hung node's sockets, from peers that have stopped since.
func (n *Node) hearLastWords() {
	for _, p := range n.peers {
		if p.lastWords && !p.node.awake() {
			p.hearHeader()
		}
		p.lastWords = false
	}
}

// leaveLastWords puts a stopping node's last ping in the sockets of the hung nodes that it can reach just now.
func (n *Node) leaveLastWords() {
	for _, p := range n.liveWatchers() {
		p.lastWords = p.viewer.hung && p.host != nil && p.host.connects(p.viewer.host, Bus)
	}
}

// Handicap is what makes a node's life hard, short of stopping it.
type Handicap struct {
	// SyncDelay lengthens each full sync that the node sends or receives.
	SyncDelay time.Duration
	// Lag delays the replication stream that it sends or receives.
	Lag time.Duration
	// FailMigrations fails the jobs that it exports or imports.
	FailMigrations bool
	// StallMigrations leaves those jobs running until they are cancelled.
	StallMigrations bool
	// Overwrites is the bytes a second that clients write over its keys while it is a primary. They
	// cost memory during a sync or an export, and change neither its data nor its offset.
	Overwrites int64
	// Overhead, unless it is zero, is what it uses besides its keys: buffers, scripts and the like.
	Overhead int64
	// Counting has clients run PFCOUNT on its keys, which a migration passes on.
	Counting bool
	// Full has clients hold every connection that maxclients allows. Links that are open stay.
	Full bool
	// Proxied puts a mesh's proxy in front of it, so that every peer seems to call from the proxy's address.
	Proxied bool
}

// SetHandicap applies to what starts from now on. The zero value lifts it.
func (n *Node) SetHandicap(h Handicap) {
	defer n.net.lock().unlock()
	if h.Overwrites != n.handicap.Overwrites {
		n.overwritingSince = n.net.now
	}
	freed := n.handicap.Full && !h.Full
	n.handicap, n.host.proxied = h, h.Proxied
	if n.watchMemory(); freed {
		n.host.redial()
	}
}

// Traffic is a set of kinds of connection.
type Traffic uint8

// The kinds of connection.
const (
	// Bus is the cluster bus.
	Bus Traffic = 1 << iota
	// Replication includes slot migration.
	Replication
	// Operator is every ClusterAdmin call.
	Operator
	// Clients are Writers and readers of the slot map.
	Clients
)

// Cut drops packets. Bus and Replication are cut between From and To; Operator and
// Clients cannot reach To. The addresses need not be in use yet.
type Cut struct {
	From, To []netip.Addr
	Traffic  Traffic
	// OneWay lets bus messages from To reach From. A stream needs both ways.
	OneWay bool
	// Rejects resets and refuses connections, where a plain cut leaves them to time out.
	Rejects bool
}

// Cut applies cut, on top of any others, until heal is called.
func (w *Network) Cut(cut Cut) (heal func()) {
	defer w.lock().unlock()
	from, to := w.hostsAt(cut.From), w.hostsAt(cut.To)
	all := slices.Concat(from, to)
	forth, back := &Cut{Traffic: cut.Traffic, Rejects: cut.Rejects}, &Cut{Traffic: cut.Traffic & (Bus | Replication), Rejects: cut.Rejects}
	for _, h := range all {
		if h.node != nil {
			h.node.flushStreams()
		}
	}
	sever(forth, from, to)
	if !cut.OneWay {
		sever(back, to, from)
	}
	reconnectAll(all)

	return func() {
		defer w.lock().unlock()
		for _, h := range all {
			if h.node != nil && h.node.cutOff() {
				h.node.isolatedUntil = w.now + catchUpTime
			}
		}
		for _, h := range all {
			h.outbound = without(without(h.outbound, forth), back)
			h.inbound = without(without(h.inbound, forth), back)
		}
		reconnectAll(all)
	}
}

func (w *Network) hostsAt(addrs []netip.Addr) []*host {
	hosts := make([]*host, len(addrs))
	for i, addr := range addrs {
		hosts[i] = w.host(addr)
	}
	return hosts
}

func sever(cut *Cut, from, to []*host) {
	for _, h := range from {
		h.outbound = append(h.outbound, cut)
	}
	for _, h := range to {
		h.inbound = append(h.inbound, cut)
	}
}

// reaches reports whether packets from h arrive at other.
func (h *host) reaches(other *host, traffic Traffic) bool {
	for _, cut := range h.outbound {
		if cut.Traffic&traffic != 0 && h != other && slices.Contains(other.inbound, cut) {
			return false
		}
	}
	return true
}

// connects reports whether packets pass both ways.
func (h *host) connects(other *host, traffic Traffic) bool {
	return h.reaches(other, traffic) && other.reaches(h, traffic)
}

// admits reports whether the operator or clients get an answer of any kind.
func (h *host) admits(traffic Traffic) bool {
	return h != nil && h.plugged && !slices.ContainsFunc(h.inbound, func(cut *Cut) bool { return cut.Traffic&traffic != 0 })
}

func reconnectAll(hosts []*host) {
	for _, h := range hosts {
		h.reconnect()
	}
}

// reconnect stands in for the retries of a real server: it has every connection to or
// from this address find out what has changed.
func (h *host) reconnect() {
	h.former = slices.DeleteFunc(h.former, func(n *Node) bool {
		return n.watched == 0 && len(n.replicas) == 0 && len(n.jobs) == 0
	})
	for _, n := range h.former {
		n.reconnect()
	}
	if h.node != nil {
		h.node.reconnect()
	}
	h.redial()
	h.checkWires()
}

func (n *Node) reconnect() {
	for _, p := range n.liveWatchers() {
		p.checkLink()
	}
	for _, p := range n.peers {
		if p != n.me {
			p.checkLink()
		}
	}
	for _, replica := range slices.Clone(n.replicas) {
		replica.checkStream()
	}
	n.checkJobs()
	if n.running {
		n.checkStream()
		n.dialSoon()
		n.shakeHandsSoon()
	}
}
