package valkeyfake

import (
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// bootDelay is how long a new primary leaves its cluster state at "fail".
const bootDelay = 2 * time.Second

// health is what a node concludes from its view.
type health struct {
	unreviewed bool

	voters, slotsAssigned, slotsOK int
	// minority is true if it cannot reach most voters, and sound if nothing keeps the cluster down.
	minority, sound bool
	// writableAt is when a primary that has rejoined the majority starts to serve again.
	writableAt   instant
	learnedSlots bool
}

// review draws the conclusions that a real server draws on every cron tick.
func (n *Node) review() {
	n.assess()
	if !n.hung {
		for i := 0; i < len(n.flagged); i++ {
			n.judge(n.flagged[i])
		}
	}
	n.note()
	if !n.learnedSlots && n.knowsSlots() {
		n.learnedSlots = true
		n.report(Change{Kind: LearnedSlots})
	}
	n.considerElection()
	n.checkJobs()
}

func (n *Node) assess() {
	wasOK, wasMinority := n.clusterOK(), n.minority
	reachable, ownerFailed := 0, false
	n.voters, n.slotsAssigned, n.slotsOK = 0, 0, 0
	for _, p := range n.peers {
		if len(p.slots) == 0 {
			continue
		}
		count, trusted := p.slots.Count(), !p.suspected && !p.failed
		n.slotsAssigned += count
		ownerFailed = ownerFailed || p.failed
		if trusted {
			n.slotsOK += count
		}
		if p.votes() {
			n.voters++
			if trusted {
				reachable++
			}
		}
	}
	covered := n.slotsAssigned == admin.SlotCount && !ownerFailed
	n.minority = reachable <= n.voters/2
	n.sound = !n.minority && (covered || !n.tuning.fullCoverage)

	now, booted := n.net.now, n.startedAt+bootDelay
	switch {
	case n.sound && (wasOK || n.me.replica):
		n.writableAt = now
	case now < booted:
		n.writableAt = booted
	case wasMinority && !n.minority:
		// A node that knows no slot owner is in a minority too, so this holds for newcomers.
		n.writableAt = now + min(max(n.tuning.nodeTimeout, 500*time.Millisecond), 5*time.Second)
	}
}

func (n *Node) clusterOK() bool { return n.sound && n.net.now >= n.writableAt }

func (n *Node) knowsSlots() bool {
	return n.slotsAssigned == admin.SlotCount || n.me.replica || len(n.me.slots) > 0
}

// cutOff reports whether a fault may let others replace this primary behind its back:
// it was declared failed, has only just returned, or is cut from most voters, from the
// rest of its shard, or from both the operator and some of its shard.
func (n *Node) cutOff() bool {
	if n.hung || n.condemned > 0 || n.net.now < n.isolatedUntil {
		return true
	}
	if len(n.host.inbound)+len(n.host.outbound) == 0 {
		return false
	}
	var votersCut, mates, matesCut int
	for _, p := range n.peers {
		if p == n.me {
			continue
		}
		if p.votes() && !n.host.connects(p.node.host, Bus) {
			votersCut++
		}
		if p.node.running && p.node.me.shard == n.me.shard {
			mates++
			if !n.host.connects(p.node.host, Bus|Replication) {
				matesCut++
			}
		}
	}
	return votersCut > 0 && n.voters-votersCut <= n.voters/2 ||
		matesCut > 0 && (matesCut == mates || !n.host.admits(Operator))
}
