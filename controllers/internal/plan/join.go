package plan

import (
	"fmt"
	"net/netip"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	// followPatience lets a replica learn of a failover by gossip before it is told.
	followPatience = 3 * time.Second
	// syncPatience is how long a sync from a newer version may take before that is suspected.
	syncPatience = time.Minute
)

var (
	betweenMeetings  = backoff{first: 2 * time.Second, most: 16 * time.Second}
	betweenReminders = backoff{first: 250 * time.Millisecond, most: 16 * time.Second}
)

// sociable reports whether the member should be in everyone's view.
func sociable(m *model.Member) bool { return m.IsUp() && admitted(m) && (m.Present() || m.Owns()) }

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
		strangers := model.Where(p.Members, func(other *model.Member) bool {
			// Of two that are new to each other, the younger calls.
			return sociable(other) && !m.Knows(other) && (other.Knows(m) || other.Serial < m.Serial) && !p.mayCollide(m, other)
		})
		if len(strangers) > 0 {
			p.awaitMeeting(m, strangers)
		}
		strangers = slices.DeleteFunc(strangers, func(other *model.Member) bool { return greeting(m, other.Addr) })
		if len(strangers) > 0 {
			hosts, peers = append(hosts, m), append(peers, strangers)
			fresh = fresh || m.Alone()
		}
	}
	if len(hosts) == 0 {
		return
	}
	// A member that prefers hostnames would redirect to "?" for a newcomer that has none.
	if model.First(p.Members, func(m *model.Member) bool { return m.IsUp() && p.endpointType(m) == endpointIP && prefersNames(m) }) != nil {
		return
	}
	tried := p.recall(p.rule)
	subject := fingerprint(model.Names(hosts)...)
	if fresh && tried.Subject != subject {
		tried = v1alpha1.Timer{Key: p.rule, Subject: subject}
	}
	if !p.due(tried, betweenMeetings) {
		return
	}
	p.act(Step{
		Action: Meet{peers}, Members: hosts, attempts: []v1alpha1.Timer{p.another(tried)},
		Reason: names(hosts) + " must know every member",
	})
}

func (p *planner) awaitMeeting(m *model.Member, strangers []*model.Member) {
	if p.recall(p.rule).Attempts > 1 {
		p.blocked("%s cannot meet %s: is the cluster bus (port %d) blocked?", m.Name, names(strangers), admin.BusPort)
	} else {
		p.wait("%s has yet to meet %s", m.Name, names(strangers))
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
		p.act(Step{Action: Forget{ids}, Reason: "no member answers at " + some(slices.Compact(addresses), ", ") + ", so none is to meet it"})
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
	tried := p.recall(p.rule)
	if !p.due(tried, betweenReminders) {
		p.wait("some members have yet to learn the slots of %s", names(hosts))
		return
	}
	p.act(Step{
		Action: Meet{peers}, Members: hosts, attempts: []v1alpha1.Timer{p.another(tried)},
		Reason: "every member must know the slots of " + names(hosts),
	})
}

// attach has every member of a shard follow its primary.
func (p *planner) attach() {
	var b batch
	served := p.Served()
	for _, r := range p.rosters {
		primary := r.Primary
		if !primary.IsUp() || !primary.Owns() && (!r.wanted || !p.Mapped()) {
			continue
		}
		for _, m := range r.present {
			if m == primary || !m.IsUp() || m.Synced() || m.Owns() {
				continue
			}
			if reason := p.attachment(m, primary, served); reason != "" {
				b.add(m, reason)
			}
		}
	}
	p.propose(&b, Attach{})
}

// attachment says why the member is to be attached now, or states what it waits for.
func (p *planner) attachment(m, primary *model.Member, served bool) string {
	line := m.View.Find(primary.ID)
	switch {
	case m.Follows(primary) && m.Dials(primary.Addr):
		p.awaitSync(m, primary)
	case len(m.Line.Slots) > 0 || line == nil || line.Replica || !admitted(m) || !admitted(primary):
		p.wait("%s has yet to learn of its primary %s", m.Name, primary.Name)
	case m.Report.Keys > 0 && (!m.Line.Replica || !primary.Owns()):
		p.wait("%s holds keys that are not its shard's", m.Name)
	case m.Line.Replica && !p.lasted("astray/"+m.Name, primary.Name, followPatience):
		p.wait("%s has yet to follow %s", m.Name, primary.Name)
	// Nobody can learn the slots of a primary that is down, and one that is going cannot wait.
	case !m.Line.Replica && !m.Ready && served && primary.Present():
		p.wait("%s is not ready yet", m.Name)
	default:
		return fmt.Sprintf("%s follows %s, the primary of shard %d", m.Name, primary.Name, m.Shard.Index)
	}
	return ""
}

func (p *planner) awaitSync(m, primary *model.Member) {
	own, _ := version.ParseGeneric(m.Report.Version)
	theirs, _ := version.ParseGeneric(primary.Report.Version)
	if own != nil && theirs != nil && own.LessThan(theirs) && p.lasted("sync/"+m.Name, "", syncPatience) {
		p.blocked("%s (Valkey %s) has not synced from %s (Valkey %s); a replica cannot load a newer snapshot format than its own",
			m.Name, m.Report.Version, primary.Name, primary.Report.Version)
		return
	}
	if primary.Report.Full {
		p.blocked("%s cannot sync from %s, which is full: clients hold every connection that maxclients allows", m.Name, primary.Name)
		return
	}
	p.wait("%s is syncing from %s", m.Name, primary.Name)
}
