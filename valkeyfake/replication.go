package valkeyfake

import (
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// baseLag is how long a write takes to reach a replica.
const baseLag = time.Millisecond

// replication is a node's part in its shard's stream of writes.
type replication struct {
	history history
	link    link
	// replicas are the nodes that are connected to it, synced or not.
	replicas []*Node
	loading  *timer
	// fullSyncsAsked counts the requests that it has had as a source.
	fullSyncsAsked int64
	// offsetBeforeSync is how far its data had got when a full sync began that has yet to replace it.
	offsetBeforeSync, promotedAt int64
}

// history names the stream that a node's data came from, and how far it has got.
type history struct {
	id     uint64
	offset int64
	// formerID is the stream that it followed, up to formerEnd, before it was promoted.
	formerID  uint64
	formerEnd int64
}

func (h *history) branch(id uint64) { h.formerID, h.formerEnd, h.id = h.id, h.offset, id }

// continues reports whether a replica at other needs only the last backlog bytes.
func (h history) continues(other history, backlog int64) bool {
	shared := other.id == h.id && other.offset <= h.offset || other.id == h.formerID && other.offset <= h.formerEnd
	return other.id != 0 && shared && h.offset-other.offset <= backlog
}

type linkPhase uint8

const (
	linkDown linkPhase = iota
	// linkWaiting: the source has yet to start its snapshot.
	linkWaiting
	linkReceiving
	linkLoading
	linkUp
)

// link is a replica's connection to whoever lives at its primary's address.
type link struct {
	host   *host
	port   uint16
	source *Node
	user   string
	phase  linkPhase
	// since is when the phase began.
	since instant
	// timer leads to the next phase, or to the time-out while the link is stalled.
	timer   *timer
	stalled bool
	// stream holds what the source has sent and the replica has yet to apply.
	stream    []entry
	lastHeard instant

	snapshot        dataset
	snapshotHistory history
	// forkedAt is when the source began the snapshot, and streamed whether it is loaded as it arrives.
	forkedAt instant
	streamed bool

	// synced is the truth: it has a whole copy of its shard, from a sync or as its former primary.
	synced bool
	// wasUp is what the server remembers, even of another shard, until it is promoted.
	wasUp     bool
	downSince instant
}

// entry is one client write, or else an edit.
type entry struct {
	due    instant
	size   int64
	writer *Writer
	seq    int64
	edit   func(*dataset)
	// drops are the slots whose keys the edit deletes.
	drops admin.Slots
}

func (n *Node) everLinked() bool { return n.link.phase == linkUp || n.link.wasUp }

// edit changes the data of the node and, in time, of its replicas.
func (n *Node) edit(size int64, edit func(*dataset)) {
	n.apply(entry{due: n.net.now, size: size, edit: edit})
}

func (n *Node) apply(e entry) {
	if e.writer != nil {
		n.data.write(e.writer, e.seq)
	} else {
		e.edit(&n.data)
	}
	n.history.offset += e.size
	if n.memoryLimit > 0 && n.data.bytes > n.memoryLimit/4*3 {
		n.watchMemory()
	}
	for _, replica := range n.replicas {
		if l := &replica.link; l.phase > linkWaiting {
			replica.applyDue()
			sent := e
			sent.due += baseLag + max(n.handicap.Lag, replica.handicap.Lag)
			// Nothing overtakes what was sent while the lag was longer.
			if len(l.stream) > 0 {
				sent.due = max(sent.due, l.stream[len(l.stream)-1].due)
			}
			l.stream = append(l.stream, sent)
		}
	}
}

// applyStream brings a replica up to the present. Doing so only when somebody looks
// saves an event for every write.
func (n *Node) applyStream() {
	if n.link.phase == linkUp {
		n.link.source.applyStream()
		n.applyDue()
	}
}

func (n *Node) applyDue() {
	l := &n.link
	if l.phase != linkUp || l.stalled {
		return
	}
	done := 0
	for ; done < len(l.stream) && l.stream[done].due <= n.net.now; done++ {
		l.lastHeard = max(l.lastHeard, l.stream[done].due)
		keys := n.data.keys
		if n.apply(l.stream[done]); l.stream[done].drops != nil && n.data.keys < keys {
			n.report(Change{Kind: SlotsLost, Slots: l.stream[done].drops, Keys: keys - n.data.keys})
		}
	}
	if done == len(l.stream) {
		l.stream = l.stream[:0]
	} else {
		l.stream = l.stream[done:]
	}
}

// awaitDrops has a replica apply the deletions in its stream as they arrive, so that they are reported on time.
func (n *Node) awaitDrops() {
	for _, e := range n.link.stream {
		if e.drops != nil {
			n.after(max(e.due-n.net.now, 0), n.applyStream)
		}
	}
}

// flushStreams applies what has arrived, before a fault stops the rest.
func (n *Node) flushStreams() {
	n.applyStream()
	for _, replica := range n.replicas {
		replica.applyDue()
	}
}

// silence is the time since a linked replica had a write or one of the periodic pings.
func (n *Node) silence() time.Duration {
	l, now := &n.link, n.net.now
	if l.stalled {
		return now - l.lastHeard
	}
	return min(now-l.lastHeard, (now-l.source.startedAt)%l.source.tuning.pingPeriod)
}

func (n *Node) replicate(id admin.NodeID) error {
	primary := n.find(n.net.nodes[id])
	switch {
	case primary == nil:
		return refuse("ERR Unknown node %s", id)
	case primary == n.me:
		return admin.Refusal("ERR Can't replicate myself")
	case primary.replica:
		return admin.Refusal("ERR I can only replicate a master, not a replica.")
	case !n.me.replica && (len(n.me.slots) > 0 || n.data.keys > 0):
		return admin.Refusal("ERR To set a master the node must be empty and without assigned slots.")
	case primary != n.me.primary:
		n.follow(primary)
	}
	return nil
}

// follow makes the node a replica of primary. It keeps its data until a sync replaces it.
func (n *Node) follow(primary *peer) {
	n.applyStream()
	sameShard := primary.shard == n.me.shard
	n.disconnect()
	next := link{
		host: primary.host, port: primary.node.tuning.port,
		synced: sameShard && (!n.me.replica || n.link.synced),
		wasUp:  n.link.wasUp, downSince: n.link.downSince,
	}
	n.stopFollowing()
	n.dropReplicas()
	if !sameShard {
		n.history = history{}
	}
	n.me.replica, n.me.primary, n.me.shard, n.openSlots = true, primary, primary.shard, nil
	n.link = next
	if primary.host != nil {
		primary.host.dialers = append(primary.host.dialers, n)
		n.link.timer = n.after(n.net.latency(), n.dial)
	}
	n.endManualFailover()
	n.abandonElection()
	if sameShard {
		n.announce()
	} else {
		n.gossipSoon()
	}
	n.report(Change{Kind: Followed, Peer: primary.node})
}

func (n *Node) stopFollowing() {
	n.applyStream()
	l := &n.link
	l.timer.stop()
	if l.source != nil {
		l.source.replicas = without(l.source.replicas, n)
	}
	if l.host != nil {
		l.host.dialers = without(l.host.dialers, n)
	}
	*l = link{}
}

// disconnect closes a replica's link, and loses what was on its way.
func (n *Node) disconnect() {
	l := &n.link
	if l.source == nil {
		return
	}
	n.applyDue()
	l.timer.stop()
	l.source.replicas = without(l.source.replicas, n)
	if l.phase == linkUp {
		l.wasUp, l.downSince = true, n.net.now
		n.report(Change{Kind: Unlinked, Peer: l.source})
	}
	l.source, l.phase, l.stalled, l.stream, l.snapshot = nil, linkDown, false, nil, dataset{}
	n.dialSoon()
}

// dropReplicas closes the links of the node's replicas. One that is cut off cannot
// tell, but it no longer gets anything either.
func (n *Node) dropReplicas() {
	n.cutDownload()
	for _, replica := range slices.Clone(n.replicas) {
		replica.disconnect()
	}
}

// checkStream finds out whether the replica's link still carries data.
func (n *Node) checkStream() {
	l := &n.link
	if l.source == nil {
		return
	}
	open := n.awake() && l.host.plugged && n.host.connects(l.host, Replication)
	flows := open && l.source.awake()
	switch {
	case open && !l.source.running, n.awake() && n.host.rejectedBy(l.host, Replication):
		n.disconnect()
	case !flows && !l.stalled:
		l.lastHeard = n.net.now - n.silence()
		l.stalled = true
		l.timer.stop()
		l.timer = n.after(n.tuning.replTimeout-n.silence(), n.disconnect)
		if l.source.running && l.source.cutOff() {
			markCutOff(l.stream)
		}
	case flows && l.stalled:
		l.stalled, l.lastHeard = false, n.net.now
		l.timer.stop()
		n.continueSync()
		n.checkCaughtUp()
		n.awaitDrops()
	}
}
