package plan

import (
	"fmt"
	"strconv"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

const (
	// A port that leads to its member from the operator's Node may not do so from others yet, nor
	// through a load balancer, which kube-proxy may have bypassed. These are the waits after the first proof.
	proxiesFollow   = 2 * time.Second
	balancerFollows = 10 * time.Second
	// oldRoutesPass is for a proof that may have gone by an earlier route to the same address.
	oldRoutesPass = 30 * time.Second
	// balancerUnseen is for a load balancer that the operator cannot dial.
	balancerUnseen = 2 * time.Minute
	// portOverdue is when a port that does not lead to its member needs people.
	portOverdue = time.Minute
	// nodeWaits is how long a port may hold up the moving of members off a Node.
	nodeWaits = 3 * time.Minute

	// clientsMoveOn is how long an address stays after the last member has stopped announcing it.
	clientsMoveOn = 30 * time.Second
	// barredGrace is the longest that a load balancer stays once it is not allowed.
	barredGrace = 10 * time.Second
)

func portKey(m *model.Member) string { return "port/" + m.Name }

// announce has members send clients to their ports once those lead to them, and to their pods when no port does.
func (p *planner) announce() {
	e := p.Exposure
	if e == nil {
		return
	}
	switch e.Hitch.Cause {
	case model.NoHitch:
	case model.Awaited:
		p.wait("%s", e.Hitch.Detail)
	default:
		p.blocked("%s", e.Hitch.Detail)
	}
	var b batch
	var changes []map[admin.Setting]string
	guides := map[*model.Member]bool{}
	for _, m := range p.Members {
		if e.Spec != nil && m.Copy == model.Current && m.Repute != model.Vouched {
			p.poll("free ports do not lead to %s while other members cannot reach it", m.Name)
		}
		wanted := e.Wanted(m)
		switch {
		case !e.Behind(m):
			p.awaitGossip(m)
			continue
		case e.Offers(m) && p.portLeads(m):
			b.add(m, fmt.Sprintf("port %d leads to %s, which sends clients there", e.Port(m), m.Name))
			for _, guide := range e.Guides(p.Snapshot, e.Port(m), m) {
				guides[guide] = true
			}
		case !e.Offers(m) || model.ThroughService(&m.Line) && !e.AtItsPort(m, &m.Line):
			wanted = m.OwnAnnouncement()
			b.add(m, m.Name+" sends clients to its pod")
		default:
			continue
		}
		changes = append(changes, p.announcing(m, wanted))
	}
	p.propose(&b, Tune{changes, model.Where(p.Members, func(m *model.Member) bool { return guides[m] && m.IsUp() })})
}

func (p *planner) awaitGossip(m *model.Member) {
	wanted := p.Exposure.Wanted(m)
	told := func(line *admin.Peer) bool {
		return line.Addr == wanted.Addr && (line.Hostname == wanted.Hostname || !model.ThroughService(line))
	}
	if m.IsUp() && m.Present() && !model.InEveryView(p.Members, m, told) {
		p.keep(portKey(m))
		p.poll("some members have yet to learn the address of %s", m.Name)
	}
}

// portLeads reports whether the member's port has been seen to lead to it, long enough ago for all clients.
func (p *planner) portLeads(m *model.Member) bool {
	e := p.Exposure
	wanted, proof := e.Wanted(m), e.Proofs[m]
	key, subject := "port-leads/"+m.Name, fingerprint(wanted.Addr.String(), wanted.Hostname)
	overdue := p.lasted(portKey(m), subject, portOverdue)
	if proof < model.LeadsInside {
		// Only an answer from elsewhere undoes an earlier proof.
		if earlier := p.record(key); proof != model.Astray && earlier.Subject == subject {
			p.firstSeen(key, subject)
		}
		p.pause(portTrouble(p.Cluster.Name, m, wanted, proof, overdue))
		return false
	}
	patience := proxiesFollow
	switch {
	case proof == model.LeadsInside:
		patience = balancerUnseen
	case e.LedThereBefore(p.Cluster, m):
		patience = oldRoutesPass
	case e.Front.Outside:
		patience = balancerFollows
	}
	switch {
	case !p.lasted(key, subject, patience):
		p.wait("port %d leads to %s, and gets %s to do so for every client", e.Port(m), m.Name, patience)
	case p.Keys.TLS.Enabled && !m.ServesCertificate:
		p.poll("%s announces its port once it serves the current certificate", m.Name)
	case m.Report.Loading:
		p.poll("%s announces its port once it has loaded its data", m.Name)
	default:
		return true
	}
	return false
}

func portTrouble(cluster string, m *model.Member, wanted model.Announcement, proof model.Proof, overdue bool) *pause {
	port, service := wanted.Addr.Port(), render.PortsName(cluster)
	switch {
	case overdue && proof == model.NoReply:
		return byPeople.because("nothing answers the operator at port %d of Service %s, so %s does not announce it", port, service, m.Name)
	case overdue && proof == model.Astray:
		return byPeople.because("port %d of Service %s is closed or leads elsewhere, so %s does not announce it", port, service, m.Name)
	}
	return byPolling.because("port %d does not lead to %s yet", port, m.Name)
}

// announcing returns the settings for an announcement. They change as one, so no client gets half of it.
func (f *facts) announcing(m *model.Member, what model.Announcement) map[admin.Setting]string {
	const prefix = "cluster-announce-client-"
	ip, port := admin.Setting(prefix+"ipv6"), admin.Setting(prefix+"port")
	if m.Addr.Addr().Is4() {
		ip = prefix + "ipv4"
	}
	if f.Keys.TLS.Enabled {
		port = prefix + "tls-port"
	}
	settings := map[admin.Setting]string{ip: "", port: "0", model.AnnounceHostname: what.Hostname}
	if what.Addr != m.Addr {
		settings[ip], settings[port] = what.Addr.Addr().String(), strconv.Itoa(int(what.Addr.Port()))
	}
	return settings
}

// withdraw takes an address away once no member tells clients of it.
func (p *planner) withdraw() {
	e := p.Exposure
	if e == nil {
		return
	}
	service := "Service " + render.PortsName(p.Cluster.Name)
	what := "the load balancer of " + service
	switch {
	case e.Spec == nil && e.Service != nil && e.Service.DeletionTimestamp != nil:
		p.wait("%s is being deleted", service)
		return
	case e.Spec == nil && e.Remains():
		what = service
	case !e.IsBalancer() || e.Balanced:
		return
	}
	announcer := model.First(p.Members, p.mayAnnounceOtherwise)
	switch {
	case e.IsBalancer() && e.Barred != "" && (announcer == nil || p.lasted("barred", "", barredGrace)):
		p.act(Step{Action: Withdraw{}, Warning: true, Reason: what + " goes at once: " + e.Barred})
	case announcer != nil:
		p.poll("%s stays while clients may be sent there for %s", what, announcer.Name)
	case e.Service != nil && !p.lasted("unannounced", what, clientsMoveOn):
		p.wait("%s is no longer announced, and stays for %s more", what, clientsMoveOn)
	default:
		p.act(Step{Action: Withdraw{}, Reason: "no member announces " + what + " any more"})
	}
}

// mayAnnounceOtherwise reports whether the member, or another on its behalf, may give clients an address of the Service that it should not.
func (f *facts) mayAnnounceOtherwise(m *model.Member) bool {
	right := func(line *admin.Peer) bool {
		return !model.ThroughService(line) || model.AnnouncedIn(line) == f.Exposure.Wanted(m)
	}
	unheard := m.Line.ID == "" && f.Exposure.Port(m) != 0
	return m.ID != "" && m.Health != model.Dead && (unheard || !right(&m.Line) || !model.InEveryView(f.Members, m, right))
}

// portAwaited holds back a planned step that would have clients sent to the member's pod. Repairs never ask.
func (f *facts) portAwaited(members ...*model.Member) *pause {
	e := f.Exposure
	if e == nil {
		return nil
	}
	if m := model.First(members, f.awaitsFreePort); m != nil {
		return byNews.because("shard %d waits until a port is free for %s", m.Shard.Index, m.Name)
	}
	m := model.First(members, func(m *model.Member) bool {
		return e.Offers(m) && m.IsUp() && m.Present() && !model.InEveryView(f.Members, m, func(line *admin.Peer) bool { return e.AtItsPort(m, line) })
	})
	if m == nil {
		return nil
	}
	if !f.record(portKey(m)).Time.Time.IsZero() && f.Now.After(f.endOf(portKey(m), nodeWaits)) && model.First(f.Members, f.hasToMove) != nil {
		return nil
	}
	return byNews.because("shard %d waits until %s announces port %d", m.Shard.Index, m.Name, e.Port(m))
}

// awaitsFreePort reports whether a newcomer has no port only because other successors, and members that are leaving, hold the spare ones.
func (f *facts) awaitsFreePort(m *model.Member) bool {
	portless := func(m *model.Member) bool { return m.Present() && f.Exposure.Port(m) == 0 }
	urgent := func(other *model.Member) bool {
		return f.hasToMove(other) || portless(other) && other.Stage != model.Joining
	}
	return portless(m) && f.Exposure.Front.IP.IsValid() && model.First(f.Members, urgent) == nil
}

func (f *facts) hasToMove(m *model.Member) bool { return m.Present() && f.causeOf(m) == displaced }

// portBeforeSync is portAwaited for a newcomer that its shard can do without for now.
func (f *facts) portBeforeSync(m *model.Member) *pause {
	if f.Exposure == nil || m.Line.Replica || m.Shard.Copies() < f.Size() || model.First(m.Shard.Members, f.hasToMove) != nil {
		return nil
	}
	return f.portAwaited(m)
}
