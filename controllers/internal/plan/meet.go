package plan

import (
	"net/netip"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

var (
	betweenMeetings  = backoff{first: 2 * time.Second, most: 16 * time.Second}
	betweenReminders = backoff{first: 250 * time.Millisecond, most: 16 * time.Second}
)

// sociable reports whether the member should be in everyone's view.
func sociable(m *model.Member) bool { return m.IsUp() && prepared(m) && (m.Present() || m.Owns()) }

// meet introduces members that do not know each other. All meet all, since gossip alone takes
// several seconds for each newcomer.
func (p *planner) meet() {
	// A member can be given an epoch only while it is alone, and the first to take slots needs one.
	if !p.Seeded && len(p.Unowned) > 0 || p.Unowned.Count() == admin.SlotCount {
		return
	}
	known := model.Count(p.Members, func(m *model.Member) bool { return m.ID != "" })
	var hosts []*model.Member
	var peers [][]*model.Member
	fresh := false
	for _, m := range p.Members {
		if !sociable(m) || len(m.View) == known && len(p.Strangers) == 0 {
			continue
		}
		unmet := model.Where(p.Members, func(other *model.Member) bool {
			// Of two that are new to each other, the younger calls.
			return sociable(other) && !m.Knows(other) && (other.Knows(m) || other.Serial < m.Serial) && !p.mayCollide(m, other)
		})
		if len(unmet) > 0 {
			p.awaitMeeting(m, unmet)
		}
		unmet = slices.DeleteFunc(unmet, func(other *model.Member) bool { return greeting(m, other.Addr) })
		if len(unmet) > 0 {
			hosts, peers = append(hosts, m), append(peers, unmet)
			fresh = fresh || m.Alone()
		}
	}
	if len(hosts) == 0 {
		return
	}
	// A member that prefers hostnames would redirect to "?" for a newcomer that has none.
	if model.First(p.Members, func(m *model.Member) bool { return m.IsUp() && prefersNames(m) && p.endpointType(m) == endpointIP }) != nil {
		return
	}
	tried := p.keep(p.rule)
	subject := fingerprint(model.Names(hosts)...)
	if fresh && tried.Subject != subject {
		tried = v1alpha1.Timer{Key: p.rule, Subject: subject}
	}
	if !p.due(tried, betweenMeetings) {
		return
	}
	p.act(Step{
		Action: Meet{peers}, Members: hosts, attempts: []v1alpha1.Timer{p.another(tried)},
		Reason: "introduce " + names(hosts) + " to the other members",
	})
}

func (p *planner) awaitMeeting(m *model.Member, unmet []*model.Member) {
	if p.keep(p.rule).Attempts > 1 {
		p.blocked("%s cannot meet %s: is the cluster bus (port %d) blocked?", m.Name, names(unmet), admin.BusPort)
	} else {
		p.poll("%s has yet to meet %s", m.Name, names(unmet))
	}
}

// greeting reports whether the member has a handshake with the address under way.
func greeting(m *model.Member, addr netip.AddrPort) bool {
	return slices.ContainsFunc(m.View, func(line admin.Peer) bool { return line.Handshake && line.Addr == addr })
}

// callOffMeetings ends handshakes with addresses at which no member answers. Valkey retries one
// for a node timeout, and would join whichever cluster's pod got the address in that time.
func (p *planner) callOffMeetings() {
	if len(p.Handshakes) == 0 {
		return
	}
	answering := make(map[netip.AddrPort]bool, len(p.Members))
	for _, m := range model.Where(p.Members, (*model.Member).IsUp) {
		answering[m.Addr] = true
	}
	var ids []admin.NodeID
	var addresses []string
	for _, line := range p.Handshakes {
		if !answering[line.Addr] {
			ids, addresses = append(ids, line.ID), append(addresses, line.Addr.Addr().String())
		}
	}
	if len(ids) > 0 {
		slices.Sort(addresses)
		p.act(Step{Action: Forget{ids}, Reason: "no member answers at " + some(slices.Compact(addresses), ", ") + ", so the others stop trying to connect to it"})
	}
}

// spreadSlotMap has primaries meet again the members that know them, but not their slots. Only a
// primary itself can tell those, and in a large cluster its next ping may be seconds away.
func (p *planner) spreadSlotMap() {
	behind := model.Where(p.Members, func(m *model.Member) bool { return sociable(m) && !m.KnowsSlotMap() })
	var hosts []*model.Member
	var peers [][]*model.Member
	for _, owner := range model.Where(p.Owners, sociable) {
		untold := model.Where(behind, func(m *model.Member) bool {
			line := m.View.Find(owner.ID)
			return line != nil && len(line.Slots) == 0 && owner.Knows(m) && !m.Suspects(owner)
		})
		if len(untold) > 0 {
			hosts, peers = append(hosts, owner), append(peers, untold)
		}
	}
	if len(hosts) == 0 {
		return
	}
	tried := p.keep(p.rule)
	if !p.due(tried, betweenReminders) {
		p.poll("some members have yet to learn the slots of %s", names(hosts))
		return
	}
	p.act(Step{
		Action: Meet{peers}, Members: hosts, attempts: []v1alpha1.Timer{p.another(tried)},
		Reason: "tell every member which slots belong to " + names(hosts),
	})
}
