package valkeyfake

import (
	"net/netip"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// membership is a node's view of the cluster.
type membership struct {
	me *peer
	// peers includes me, and is sorted by ID.
	peers []*peer
	// roster is a checksum of their IDs, which saves comparing views that agree.
	roster uint64
	// flagged lists the peers that are suspected or failed.
	flagged      []*peer
	handshakes   []*handshake
	bans         []ban
	currentEpoch uint64
	openSlots    []int
	// met is true once another node has told it its own address.
	met bool
	// puzzled is true if it heard something that may make sense once its view has changed.
	puzzled bool

	announcing, gossiping, listening, shaking *timer

	// view and routes are replies, kept until the view changes.
	view   admin.View
	routes []Route
	// peerIDs is kept until a peer comes or goes.
	peerIDs []admin.NodeID
}

// reputation is the other side of membership: the views that a node is in.
type reputation struct {
	// watchers are the lines about this node in other views, and some that are gone.
	watchers []*peer
	// watched counts the watchers that are not gone, and condemned those that flag it as failed.
	watched, condemned int
	// amnesty falls due when the last ban on it has ended.
	amnesty *timer
	// isolatedUntil is when it will have caught up after a hang or a cut.
	isolatedUntil instant
}

// peer is what viewer believes of node.
type peer struct {
	viewer, node *Node
	// host is nil once another node was found at the address.
	host     *host
	hostname string
	client   clientAddress
	replica  bool
	primary  *peer
	shard    uint64
	epoch    uint64
	offset   int64
	slots    admin.Slots
	// unclaimed are the slots that it has stopped claiming, and that anyone may take.
	unclaimed admin.Slots

	// aloof is true from a handshake that told the viewer no slots, until the two next ping each other.
	aloof bool
	// lastWords is true while a ping that node sent before it stopped waits for viewer, which hangs.
	lastWords bool
	// silent is true while nothing that node sends gets to viewer.
	silent      bool
	silentSince instant
	suspected   bool
	failed      bool
	failedAt    instant
	// pinging is true while the ping of pingedAt has no answer.
	pinging  bool
	pingedAt instant
	// accuses lists those that it last reported as suspected or failed.
	accuses []*peer
	// timer leads to suspicion while it is silent, and to catching up when it no longer is.
	timer *timer
	// gone is true once the line has left the view.
	gone bool
}

// votes reports whether the peer counts towards a majority.
func (p *peer) votes() bool { return !p.replica && len(p.slots) > 0 }

// leader is the primary of the peer's shard, as far as the viewer knows.
func (p *peer) leader() *peer {
	if p.primary != nil {
		return p.primary
	}
	return p
}

func (p *peer) shardEpoch() uint64 { return p.leader().epoch }

func (p *peer) addr() netip.AddrPort {
	if p.host == nil {
		return netip.AddrPort{}
	}
	return netip.AddrPortFrom(p.host.addr, p.node.tuning.port)
}

func (n *Node) position(other *Node) int {
	low, high := 0, len(n.peers)
	for low < high {
		if middle := (low + high) / 2; n.peers[middle].node.rank < other.rank {
			low = middle + 1
		} else {
			high = middle
		}
	}
	return low
}

// find returns the node's line for other, or nil.
func (n *Node) find(other *Node) *peer {
	if other == nil {
		return nil
	}
	if i := n.position(other); i < len(n.peers) && n.peers[i].node == other {
		return n.peers[i]
	}
	return nil
}

func (n *Node) insert(p *peer) {
	n.peers = slices.Insert(n.peers, n.position(p.node), p)
	n.changeRoster(p)
	n.note()
}

func (n *Node) changeRoster(p *peer) {
	n.roster ^= p.node.rank
	n.peerIDs = nil
	n.net.version++
}

func (n *Node) otherIDs() []admin.NodeID {
	if n.peerIDs == nil && len(n.peers) > 1 {
		n.peerIDs = make([]admin.NodeID, 0, len(n.peers)-1)
		for _, p := range n.peers {
			if p != n.me {
				n.peerIDs = append(n.peerIDs, p.node.id)
			}
		}
	}
	return n.peerIDs
}

// add puts other in the view, as a primary of which nothing has been heard.
func (n *Node) add(other *Node) *peer {
	p := &peer{viewer: n, node: other, host: other.host, silent: true, silentSince: n.net.now, shard: other.rank}
	n.insert(p)
	n.met = true
	other.watchers = append(other.watchers, p)
	other.watched++
	if !other.running && !slices.Contains(other.host.former, other) {
		other.host.former = append(other.host.former, other)
	}
	n.gossipSoon()
	return p
}

// remove drops p from the view. Its slots have no owner then, and its replicas no primary.
func (n *Node) remove(p *peer) {
	n.unwatch(p)
	n.peers, n.flagged = without(n.peers, p), without(n.flagged, p)
	n.changeRoster(p)
	for _, other := range n.peers {
		if other.primary == p {
			other.primary, n.puzzled = nil, true
		}
	}
	n.reconsider()
}

func (n *Node) unwatch(p *peer) {
	if p == n.me {
		return
	}
	p.gone, p.silent, p.accuses = true, true, nil
	p.timer.stop()
	subject := p.node
	subject.watched--
	if p.failed {
		subject.condemned--
	}
	if subject.watched == 0 && !subject.running {
		subject.amnesty.stop()
		subject.watchers = nil
	}
}

// liveWatchers returns the lines about this node. Handling one may mark others as gone.
func (n *Node) liveWatchers() []*peer {
	if len(n.watchers) != n.watched {
		n.watchers = slices.DeleteFunc(slices.Clone(n.watchers), func(p *peer) bool { return p.gone })
	}
	return n.watchers
}

// hears returns the node's line for sender if a message from it gets through, or nil.
func (n *Node) hears(sender *Node) *peer {
	if p := n.find(sender); p != nil && !p.silent {
		return p
	}
	return nil
}

// touch drops the replies that were made from the view.
func (n *Node) touch() { n.view, n.routes = nil, nil }

// note follows a change that affects no slot, and so needs no review.
func (n *Node) note() {
	n.touch()
	if n.puzzled {
		n.puzzled = false
		n.listenSoon()
	}
}

// reconsider has the node review its changed view when the current event ends.
func (n *Node) reconsider() {
	n.touch()
	if !n.unreviewed {
		n.unreviewed = true
		n.net.unreviewed = append(n.net.unreviewed, n)
	}
}
