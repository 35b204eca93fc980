package valkeyfake

import (
	"net/netip"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// handshake is an address that a node is trying to meet.
type handshake struct {
	// salt makes up an ID for the line in CLUSTER NODES.
	salt uint64
	host *host
	port uint16
	// introduce is false when the node only returns a greeting.
	introduce bool
	until     instant
}

func (s *handshake) id() admin.NodeID { return idFrom(s.salt) }

func (n *Node) meet(addr netip.AddrPort, introduce bool) {
	h := n.net.host(addr.Addr())
	if slices.ContainsFunc(n.handshakes, func(s *handshake) bool { return s.host == h && s.port == addr.Port() }) {
		return
	}
	until := n.net.now + max(n.tuning.nodeTimeout, time.Second)
	n.handshakes = append(n.handshakes, &handshake{salt: n.net.random.Uint64(), host: h, port: addr.Port(), introduce: introduce, until: until})
	n.touch()
	n.shakeHandsSoon()
}

func (n *Node) shakeHandsSoon() {
	if len(n.handshakes) > 0 && !n.shaking.pending() {
		n.shaking = n.after(n.net.between(cronPeriod/5, cronPeriod), n.shakeHands)
	}
}

// shakeHands tries every open handshake, and again on each cron tick until it expires.
func (n *Node) shakeHands() {
	open := n.handshakes
	n.handshakes = nil
	for _, s := range open {
		if n.net.now >= s.until || n.shake(s) {
			n.touch()
		} else {
			n.handshakes = append(n.handshakes, s)
		}
	}
	if len(n.handshakes) > 0 {
		n.shaking.stop()
		n.shaking = n.after(cronPeriod, n.shakeHands)
	}
}

// shake asks for no password, which is why one MEET merges two clusters.
func (n *Node) shake(s *handshake) bool {
	other := s.host.node
	if other == nil || other.tuning.port != s.port || !n.busConnects(other) {
		return false
	}
	if other == n {
		return true
	}
	if n.find(other) == nil {
		p := n.add(other)
		p.silent = false
		p.hearGreeting()
		if n.roster != other.roster || len(other.flagged) > 0 || n.hasBanned(other) {
			n.listenSoon()
		}
	}
	switch theirs := other.find(n); {
	case !s.introduce:
	// The greeting is returned to the proxy's address, where nothing answers it.
	case theirs == nil && other.handicap.Proxied && !n.tuning.announces:
	case theirs == nil:
		other.met = true
		other.meet(n.me.addr(), false)
	default:
		theirs.endAloofness()
	}
	return true
}

// hearGreeting ends a handshake. The reply that ends it is not read for slots: those come with the
// peer's first ping, which may have been sent too early to count. In a large cluster the next can be
// seconds away, since gossip about a node stands in for pinging it.
func (p *peer) hearGreeting() {
	const large, oneIn = 12, 4
	n, timeout := p.viewer, p.viewer.tuning.nodeTimeout
	if len(n.peers) > large && p.node.me.votes() && p.node.find(n) != nil && n.net.random.IntN(oneIn) == 0 {
		p.aloof = true
		n.after(n.net.between(timeout/2, 3*timeout/2), p.endAloofness)
		return
	}
	p.hearHeader()
}

func (p *peer) endAloofness() {
	if !p.aloof {
		return
	}
	if p.aloof = false; !p.silent {
		p.hear()
	}
}

// busConnects reports whether a new bus connection to other would work.
func (n *Node) busConnects(other *Node) bool {
	return other.awake() && other.tuning.clustered && other.tuning.listens &&
		n.host.connects(other.host, Bus) && n.busTrusts(other)
}

// ban keeps a forgotten node from coming back through gossip.
type ban struct {
	node  *Node
	until instant
}

func (n *Node) hasBanned(other *Node) bool {
	return slices.ContainsFunc(n.bans, func(b ban) bool { return b.node == other && b.until > n.net.now })
}

func (n *Node) forget(id admin.NodeID) error {
	p := n.find(n.net.nodes[id])
	switch p {
	case nil:
		if i := slices.IndexFunc(n.handshakes, func(s *handshake) bool { return s.id() == id }); i >= 0 {
			n.handshakes = slices.Delete(n.handshakes, i, i+1)
			n.touch()
		}
	case n.me:
		return admin.Refusal("ERR I tried hard but I can't forget myself...")
	case n.me.primary:
		return admin.Refusal("ERR Can't forget my master!")
	default:
		n.expel(p, n.net.now+n.tuning.banTime)
	}
	return nil
}

// adoptBan handles another node's word that it has forgotten someone.
func (n *Node) adoptBan(b ban) {
	switch p := n.find(b.node); p {
	case nil, n.me:
	case n.me.primary:
		n.puzzled = true
	default:
		n.expel(p, b.until)
	}
}

func (n *Node) expel(p *peer, until instant) {
	w, subject := n.net, p.node
	n.bans = slices.DeleteFunc(n.bans, func(b ban) bool { return b.node == subject || b.until <= w.now })
	n.bans = append(n.bans, ban{subject, until})
	if !subject.amnesty.pending() || subject.amnesty.at < until {
		subject.amnesty.stop()
		subject.amnesty = w.after(until-w.now, subject.comeBack)
	}
	n.remove(p)
	if theirs := subject.hears(n); theirs != nil {
		theirs.insist()
	}
	if subject.watched > 0 {
		n.spreadBanSoon(subject)
	}
}

// spreadBanSoon gossips a ban, unless by then everyone has been told to forget.
func (n *Node) spreadBanSoon(subject *Node) {
	n.after(cronPeriod, func() {
		if subject.watched > 0 {
			n.gossipSoon()
		}
	})
}

// comeBack runs when no ban is left: whoever still knows the node spreads its ID
// again, and if it lives it introduces itself to those that forgot it.
func (n *Node) comeBack() {
	for _, p := range n.liveWatchers() {
		p.viewer.gossipSoon()
	}
	for _, p := range n.peers {
		if p != n.me && !p.silent {
			p.insist()
		}
	}
}

// insist sends a MEET to a peer that answers pings but has not known the viewer for a
// time-out. A ban does not stop that, so a forgotten node that lives keeps coming and going.
func (p *peer) insist() {
	n, other := p.viewer, p.node
	unknown := func() bool { return !p.silent && other.find(n) == nil }
	if unknown() {
		n.after(max(time.Second, n.tuning.nodeTimeout)+n.net.between(0, cronPeriod), func() {
			if unknown() {
				other.meet(n.me.addr(), false)
			}
		})
	}
}
