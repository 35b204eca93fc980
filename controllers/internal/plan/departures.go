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
			p.wait("%s is dead, but still has slots or replicas", m.Name)
			continue
		}
		switch {
		case m.Leaving():
			b.add(m, m.Name+" has left")
		case m.Joining():
			b.add(m, m.Name+" died before it joined: "+m.Trouble, p.failedStart(m))
		default:
			b.add(m, m.Name+" is dead: "+m.Trouble)
		}
	}
	p.propose(&b, Remove{})
}

// forgettable reports whether everyone may forget the member. Forgetting a primary before its
// slots have a new owner leaves the voters unable to elect one.
func (p *planner) forgettable(m *model.Member) bool {
	if m.ID == "" {
		return true
	}
	if m.Owns() || p.Seeded && len(p.Unowned) > 0 && mayHoldData(m) {
		return false
	}
	return !p.dependedOn(m.ID)
}

// dependedOn reports whether a member follows the node, or has yet to learn who has its slots now.
func (p *planner) dependedOn(id admin.NodeID) bool {
	var credited admin.Slots
	for _, viewer := range p.Members {
		if !viewer.IsUp() {
			continue
		}
		if viewer.Line.Primary == id {
			return true
		}
		if line := viewer.View.Find(id); line != nil && len(line.Slots.Without(credited)) > 0 {
			credited = credited.Union(line.Slots)
		}
	}
	if len(credited) == 0 {
		return false
	}
	for _, owner := range p.Owners {
		if owner.IsUp() {
			credited = credited.Without(owner.Slots)
		}
	}
	// A takeover can end on the very epoch of the primary that it replaces. Nobody then accepts
	// the new owner until the old one is forgotten.
	return len(credited) > 0 || !p.lasted("overruled/"+string(id), "", followPatience)
}

// dispensable reports whether the shard's data, if it has any, is safe without the member.
func (p *planner) dispensable(m *model.Member) bool {
	primary := m.Shard.Primary
	switch {
	case m.Owns():
		return false
	case primary.Owns():
		return primary.IsUp() || !mayHoldData(m)
	}
	return p.Mapped() || !p.Seeded || !mayHoldData(m)
}

// giveUpLost lets go of members that have been of no use to their shard for too long.
func (p *planner) giveUpLost() {
	var retired, removed batch
	for _, m := range p.Members {
		why := p.uselessness(m)
		if why == "" {
			if m.Health == model.Unreachable && m.Present() {
				p.await("%s may be fine, but %s", m.Name, m.Trouble)
			}
			continue
		}
		// A pod that is being deleted on a silent Node would stay for as long as the Node does.
		overdue := p.lasted("lost/"+m.Name, "", lostPatience) || m.Health == model.Lost && m.HostSilent && !m.Present()
		switch {
		case !overdue && m.ID == "":
			p.wait("%s has yet to answer", m.Name)
		case !overdue || !p.dispensable(m):
			p.await("%s may yet recover: %s", m.Name, why)
		case m.HostSilent && !m.IsUp() && p.forgettable(m):
			removed.add(m, m.Name+" is given up: "+why)
		case m.Present() && m.Joining():
			retired.add(m, m.Name+" is given up: "+why, p.failedStart(m))
		case m.Present():
			retired.add(m, m.Name+" is given up: "+why)
		}
	}
	p.propose(&removed, Remove{})
	p.propose(&retired, Retire{})
}

// uselessness says what keeps the member from ever being a replica as it is, or nothing.
func (p *planner) uselessness(m *model.Member) string {
	primary := m.Shard.Primary
	switch {
	case m.Health == model.Lost:
		return m.Trouble
	case m.Health == model.Dead || m.ID == "" || m == primary || !m.Present():
		return ""
	// A primary that is itself cut off suspects everyone.
	case primary.IsUp() && primary.Suspects(m) && (m.Failed || !p.cutOff(primary)) && !primary.Failed:
		return "its primary sees it as failed"
	case !m.IsUp():
		return ""
	case !m.Line.Replica && !m.Owns() && m.Report.Keys > 0:
		return "it holds keys that are not its shard's"
	case primary == nil && m.Line.Replica && p.Mapped() && model.Count(m.Shard.Members, hopeful) == 0:
		return "its shard has neither slots nor a primary"
	}
	return ""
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
		case m.Terminating:
			p.await("%s is shutting down", m.Name)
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
			p.blocked("a stranger in the gossip, %s, has slots or replicas", who)
		case p.dependedOn(stranger.ID):
			p.await("%s is no member, but still has slots or replicas", who)
		case stranger.Failing:
			ids, reasons = append(ids, stranger.ID), append(reasons, "node "+string(stranger.ID)+" is gone, and no member")
		// It may be a member that was added since the list of members was read.
		case p.lasted("stranger/"+string(stranger.ID), "", followPatience):
			ids, reasons, alive = append(ids, stranger.ID), append(reasons, "a stranger in the gossip: "+who), true
		default:
			p.await("a stranger in the gossip: %s", who)
		}
	}
	if len(ids) == 0 {
		return
	}
	tried := p.attempts(p.rule, string(ids[0]))
	if !p.due(tried, betweenForgets) {
		p.await("%s", reasons[0])
		return
	}
	p.act(Step{Action: Forget{ids}, Reason: some(reasons, "; "), Warning: alive, attempts: []v1alpha1.Timer{p.another(tried)}})
}
