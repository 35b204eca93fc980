package valkeyfake

import "time"

// failover is a node's part in elections and manual failovers.
type failover struct {
	// election is pending from the decision to stand until it may stand again.
	election *timer
	// ballot is the epoch that it has asked votes for, or 0.
	ballot        uint64
	lastVoteEpoch uint64

	// manual is a replica's request, and handingOver its primary's pause.
	manual       *manualFailover
	handingOver  *timer
	shuttingDown bool
}

// mayStand reports whether a replica is entitled to ask for votes.
func (n *Node) mayStand() bool {
	switch {
	case !n.me.replica || n.isLoading():
		return false
	case n.manual != nil && n.manual.ready:
		return true
	default:
		return n.me.primary.failed && !n.tuning.noFailover && n.dataIsFresh()
	}
}

func (n *Node) dataIsFresh() bool {
	t := n.tuning
	if t.validityFactor == 0 {
		return true
	}
	age := n.net.now - n.link.downSince
	if n.link.phase == linkUp {
		age = n.silence()
	}
	return n.everLinked() && (age-t.nodeTimeout-t.pingPeriod).Seconds() <= t.nodeTimeout.Seconds()*float64(t.validityFactor)
}

func (n *Node) considerElection() {
	if !n.mayStand() || n.election.pending() {
		return
	}
	var delay time.Duration
	if n.manual == nil {
		const step = 500 * time.Millisecond
		delay = n.net.between(step, 2*step) + time.Duration(2*n.replicaRank()+n.shardRank())*step
	}
	n.election = n.after(delay, n.stand)
}

// replicaRank counts the siblings that are further ahead. They tell each other their offsets.
func (n *Node) replicaRank() (rank int) {
	n.applyStream()
	for _, p := range n.peers {
		if p == n.me || p.primary != n.me.primary || p.node.tuning.noFailover {
			continue
		}
		if !p.silent {
			p.node.applyStream()
			p.offset = p.node.history.offset
		}
		if p.offset > n.history.offset || p.offset == n.history.offset && p.node.rank < n.rank {
			rank++
		}
	}
	return rank
}

// shardRank staggers the elections of shards that failed together.
func (n *Node) shardRank() (rank int) {
	for _, p := range n.flagged {
		if p.failed && p.votes() && p.shard < n.me.shard {
			rank++
		}
	}
	return rank
}

func (n *Node) abandonElection() {
	n.election.stop()
	n.ballot = 0
	n.reconsider()
}

// stand asks for votes. Without a majority it waits four time-outs to try again.
func (n *Node) stand() {
	if !n.mayStand() {
		return
	}
	w := n.net
	n.currentEpoch++
	ballot, forced := n.currentEpoch, n.manual != nil
	n.ballot = ballot
	n.election = n.after(max(4*n.tuning.nodeTimeout, 4*time.Second), n.abandonElection)
	n.after(w.latency(), func() {
		if n.ballot != ballot {
			return
		}
		var ayes []*Node
		for _, p := range n.liveWatchers() {
			if !p.silent && n.find(p.viewer) != nil && p.viewer.vote(p, ballot, forced) {
				ayes = append(ayes, p.viewer)
			}
		}
		n.after(w.latency(), func() { n.countVotes(ballot, ayes) })
	})
}

func (n *Node) vote(candidate *peer, ballot uint64, forced bool) bool {
	n.currentEpoch = max(n.currentEpoch, ballot)
	if !n.me.votes() || ballot < n.currentEpoch || n.lastVoteEpoch == ballot {
		return false
	}
	if candidate.primary == nil || !candidate.primary.failed && !forced {
		return false
	}
	claim := candidate.node.me.primary
	for _, owner := range n.peers {
		if owner.epoch > claim.epoch && overlap(owner.slots, claim.slots) && overlap(owner.slots.Without(owner.unclaimed), claim.slots) {
			n.correct(candidate.node, owner)
			return false
		}
	}
	n.lastVoteEpoch = ballot
	return true
}

func (n *Node) countVotes(ballot uint64, ayes []*Node) {
	if n.ballot != ballot || !n.mayStand() {
		return
	}
	votes := 0
	for _, voter := range ayes {
		if p := n.hears(voter); p != nil && p.votes() {
			votes++
		}
	}
	if votes <= n.voters/2 {
		return
	}
	n.me.epoch = max(n.me.epoch, ballot)
	if n.manual != nil && n.manual.ready {
		n.promote(n.manual.kind)
	} else {
		n.promote(PromotedByElection)
	}
}

// promote takes the slots that the node believes its primary to have, with whatever data it holds.
func (n *Node) promote(kind ChangeKind) {
	old := n.me.primary
	n.stopFollowing()
	n.dropReplicas()
	n.promotedAt = max(n.history.offset, n.offsetBeforeSync)
	n.history.branch(n.net.random.Uint64())
	n.me.makePrimary()
	n.me.slots, old.slots, old.unclaimed = n.me.slots.Union(old.slots), nil, nil
	n.endManualFailover()
	n.abandonElection()
	n.settleStrayKeys()
	n.announce()
	n.host.redial()
	n.net.counts.countPromotion(kind)
	n.report(Change{Kind: kind, Peer: old.node, Slots: n.me.slots})
	n.evict()
}

func (c *Counts) countPromotion(kind ChangeKind) {
	switch kind {
	case PromotedByHandover:
		c.Handovers++
	case PromotedByShutdown:
		c.Shutdowns++
	case PromotedByForce:
		c.Forced++
	case PromotedByTakeover:
		c.Takeovers++
	default:
		c.Elections++
	}
}
