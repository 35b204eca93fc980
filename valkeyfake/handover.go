package valkeyfake

import (
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// manualFailover is a CLUSTER FAILOVER that a replica is working on.
type manualFailover struct {
	kind     ChangeKind
	deadline *timer
	// paused is true once the primary has said that it stopped at offset.
	paused bool
	offset int64
	// ready is true once the replica may ask for votes.
	ready bool
}

func (n *Node) requestFailover(mode admin.FailoverMode) error {
	primary := n.me.primary
	switch {
	case mode != admin.Coordinated && mode != admin.Force && mode != admin.Takeover:
		return admin.Refusal("ERR syntax error")
	case !n.me.replica:
		return admin.Refusal("ERR You should send CLUSTER FAILOVER to a replica")
	case mode == admin.Takeover:
		n.bumpEpoch()
		n.promote(PromotedByTakeover)
	case mode == admin.Force:
		n.startManualFailover(PromotedByForce)
	case primary.failed || primary.refuses():
		return admin.Refusal("ERR Master is down or failed, please use CLUSTER FAILOVER FORCE")
	default:
		request := n.startManualFailover(PromotedByHandover)
		n.after(n.net.latency(), func() { primary.node.pauseFor(n, request) })
	}
	return nil
}

func (n *Node) startManualFailover(kind ChangeKind) *manualFailover {
	n.endManualFailover()
	n.manual = &manualFailover{kind: kind, ready: kind != PromotedByHandover}
	n.manual.deadline = n.after(n.tuning.manualTimeout, n.endManualFailover)
	n.abandonElection()
	return n.manual
}

func (n *Node) endManualFailover() {
	if n.manual != nil {
		n.manual.deadline.stop()
		n.manual = nil
	}
	n.handingOver.stop()
}

// pauseFor holds writes back for a replica that wants to take over. The request is
// dropped if the primary has yet to hear that the replica is its own.
func (n *Node) pauseFor(replica *Node, request *manualFailover) {
	if p := n.hears(replica); p == nil || p.primary != n.me {
		return
	}
	n.handingOver.stop()
	n.handingOver = n.after(n.tuning.manualTimeout, n.evict)
	n.after(n.net.latency(), func() {
		if replica.manual == request && replica.hears(n) != nil {
			request.paused, request.offset = true, n.history.offset
			replica.checkCaughtUp()
		}
	})
}

// checkCaughtUp lets a handover go on once the replica has all that its primary wrote.
func (n *Node) checkCaughtUp() {
	request := n.manual
	if request == nil || !request.paused || request.ready {
		return
	}
	n.applyStream()
	if n.history.offset == request.offset {
		request.ready = true
		n.considerElection()
	} else if l := &n.link; l.phase == linkUp && !l.stalled && len(l.stream) > 0 {
		n.after(l.stream[len(l.stream)-1].due-n.net.now, n.checkCaughtUp)
	}
}

func (n *Node) writesPaused() bool {
	return n.handingOver.pending() || n.shuttingDown ||
		slices.ContainsFunc(n.jobs, func(j *job) bool { return j.source == n && j.pausesSource() })
}

// Terminate sends SIGTERM. The process ends when shutdown-on-sigterm lets it, which may be never.
func (n *Node) Terminate() {
	defer n.net.lock().unlock()
	if n.hung {
		n.after(0, n.shutDown)
	} else if n.running {
		n.shutDown()
	}
}

func (n *Node) shutDown() {
	if n.shuttingDown {
		return
	}
	n.shuttingDown = true
	deadline := n.net.now + n.tuning.shutdownTimeout
	if n.me.replica || len(n.replicas) == 0 || n.tuning.onSigterm("now") {
		n.finishShutdown()
		return
	}
	var poll func()
	poll = func() {
		if n.net.now < deadline && slices.ContainsFunc(n.replicas, n.isAheadOf) {
			n.after(cronPeriod, poll)
		} else {
			n.finishShutdown()
		}
	}
	n.after(n.net.between(cronPeriod/10, cronPeriod), poll)
}

func (n *Node) isAheadOf(replica *Node) bool {
	replica.applyStream()
	return replica.link.phase != linkUp || replica.link.stalled || replica.history.offset != n.history.offset
}

// finishShutdown tells a synced replica to force a failover, and exits without waiting
// to vote in it. With fewer than three shards that leaves no majority.
func (n *Node) finishShutdown() {
	if n.tuning.onSigterm("safe") && !n.tuning.onSigterm("force") && n.me.votes() {
		n.shuttingDown = false
		return
	}
	i := slices.IndexFunc(n.replicas, func(replica *Node) bool { return !n.isAheadOf(replica) })
	if i >= 0 && !n.me.replica && n.tuning.onSigterm("failover") {
		heir := n.replicas[i]
		heir.after(n.net.latency(), func() {
			if heir.me.replica && heir.me.primary.node == n {
				heir.startManualFailover(PromotedByShutdown)
			}
		})
	}
	n.exit(0, goodbye)
}

const goodbye = "Valkey is now ready to exit, bye bye..."
