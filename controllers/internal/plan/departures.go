package plan

import (
	"fmt"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// lostPatience is how long a replica may be lost, or failed in its primary's view.
const lostPatience = 30 * time.Second

var betweenForgets = backoff{first: time.Second, most: time.Minute}

// removeDead clears away dead members that nothing depends on any more.
func (p *planner) removeDead() {
	var b batch
	for _, m := range p.Members {
		if m.Health != model.Dead {
			continue
		}
		if !p.forgettable(m) {
			p.poll("%s is dead, but still has slots or replicas", m.Name)
			continue
		}
		switch {
		case m.Stage.Retired():
			b.add(m, m.Name+" has left")
		case m.Stage == model.Joining:
			b.add(m, m.Name+" died before it joined: "+m.Trouble.String(), p.failedStart(m))
		default:
			b.add(m, m.Name+" is dead: "+m.Trouble.String(), p.bidsAgainstRival(m)...)
		}
	}
	p.propose(&b, Remove{})
}

// giveUpLost lets go of members that have been of no use to their shard for too long.
func (p *planner) giveUpLost() {
	var retired, removed batch
	for _, m := range p.Members {
		defect := p.defectOf(m)
		if defect == sound {
			if m.Health == model.Unreachable && m.Present() {
				p.wait("%s may be fine, but %s", m.Name, m.Trouble)
			}
			continue
		}
		why := defect.describe(m)
		switch overdue := p.overdue(m); {
		case !overdue && m.ID == "":
			p.poll("%s has yet to answer", m.Name)
		case !overdue || !p.dispensable(m):
			p.wait("%s may yet recover: %s", m.Name, why)
		case m.HostSilent && !m.IsUp() && p.forgettable(m):
			removed.add(m, m.Name+" is given up: "+why, p.bidsAgainst(m)...)
		case m.Stage == model.Joining:
			retired.add(m, m.Name+" is given up: "+why, append(p.bidsAgainst(m), p.failedStart(m))...)
		case m.Present():
			retired.add(m, m.Name+" is given up: "+why, p.bidsAgainst(m)...)
		}
	}
	p.propose(&removed, Remove{})
	p.propose(&retired, Retire{})
}

// overdue reports whether a member has had a defect for too long.
func (p *planner) overdue(m *model.Member) bool {
	// A pod that is being deleted on a silent Node would stay for as long as the Node does.
	return p.defectOf(m) != sound && (p.lasted(lostKey(m), "", p.patienceWith(m)) || m.HostSilent && !m.Present())
}

func lostKey(m *model.Member) string { return "lost/" + m.Name }

// patienceWith does not outlast the abandoning of a copy that nobody here knows, since it is outbid only once it is given up.
func (f *facts) patienceWith(m *model.Member) time.Duration {
	if m.Copy == model.Unknown && m.Line.ID == "" {
		return min(lostPatience, f.AbandonAfter)
	}
	return lostPatience
}

// defect is what keeps a member from ever being a replica as it is.
type defect int

const (
	sound defect = iota
	vanished
	shunned
	foreignKeys
	leaderless
)

func (d defect) describe(m *model.Member) string {
	switch d {
	case shunned:
		return "its primary sees it as failed"
	case foreignKeys:
		return "it holds keys that are not its shard's"
	case leaderless:
		return "its shard has neither slots nor a primary"
	default:
		return m.Trouble.String()
	}
}

func (f *facts) defectOf(m *model.Member) defect {
	primary := m.Shard.Primary
	switch {
	case m.Health == model.Lost:
		return vanished
	case m == primary || !m.Present():
		return sound
	// A primary that is itself cut off suspects everyone.
	case primary.IsUp() && primary.Suspects(m) && (m.Repute == model.Failed || !f.cutOff(primary)) && primary.Repute != model.Failed:
		return shunned
	case !m.IsUp():
		return sound
	case !m.Line.Replica && !m.Owns() && m.Report.Keys > 0:
		return foreignKeys
	// It has synced from whoever got the address of its dead primary.
	case m.Report.Keys > 0 && primary != nil && primary.Copy == model.Vacant && !m.Follows(primary) && f.Served():
		return foreignKeys
	case primary == nil && m.Line.Replica && f.Mapped() && model.Count(m.Shard.Members, hopeful) == 0:
		return leaderless
	}
	return sound
}

func hopeful(m *model.Member) bool { return m.Present() && !m.Started() }

// finishLeaving deletes the pods of members that were marked as leaving, if that was cut short.
func (p *planner) finishLeaving() {
	var b batch
	for _, m := range p.Members {
		switch {
		case m.Present() || m.Health == model.Dead:
		case m.ID == "" && !m.Started():
			p.act(Step{Action: Remove{}, Members: []*model.Member{m}, Reason: m.Name + " is leaving, and never started"})
		case m.Stage.Stopping():
			p.wait("%s is shutting down", m.Name)
		case p.dispensable(m):
			b.add(m, m.Name+" is leaving")
		}
	}
	p.propose(&b, Retire{})
}

// forgetStrangers drops nodes that are no members from the gossip, and reports those that it must not.
func (p *planner) forgetStrangers() {
	var ids []admin.NodeID
	var reasons []string
	alive := false
	for _, stranger := range p.Strangers {
		who := fmt.Sprintf("node %s at %s", stranger.ID, stranger.Line.Addr.Addr())
		switch {
		case p.dependedOn(stranger.ID) && !stranger.Failing:
			p.blocked("a stranger in the gossip, %s, is no member of this cluster, but has slots or replicas", who)
		case p.dependedOn(stranger.ID):
			p.wait("%s is no member, but still has slots or replicas", who)
		case stranger.Failing:
			ids, reasons = append(ids, stranger.ID), append(reasons, "node "+string(stranger.ID)+" is gone, and no member")
		// It may be a member that was added since the list of members was read.
		case p.lasted("stranger/"+string(stranger.ID), "", followPatience):
			ids, reasons, alive = append(ids, stranger.ID), append(reasons, "a stranger in the gossip: "+who+" is no member, so the members forget it"), true
		default:
			p.wait("a stranger in the gossip: %s", who)
		}
	}
	if len(ids) == 0 {
		return
	}
	tried := p.resume(p.rule, string(ids[0]))
	if !p.due(tried, betweenForgets) {
		p.wait("%s", reasons[0])
		return
	}
	p.act(Step{Action: Forget{ids}, Reason: some(reasons, "; "), Warning: alive, attempts: []v1alpha1.Timer{p.another(tried)}})
}
