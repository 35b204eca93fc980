package plan

import (
	"net/netip"
	"slices"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	// outlivePatience outlasts the part of a pod's preStop hook in which a member with no slots still redirects.
	outlivePatience = 10 * time.Second

	// A member that is removed while its server may run is remembered, in case that comes back.
	removedPrefix = "removed/"
	mostRemoved   = 32
	rememberFor   = 7 * 24 * time.Hour
)

// rememberRemoved notes the members that the action removes, unless their servers are known to have ended.
func (p *planner) rememberRemoved() {
	if _, removing := p.decision.Step.Action.(Remove); !removing {
		return
	}
	for _, m := range p.decision.Step.Members {
		if m.ID != "" && m.Trouble.Cause != model.Exited && (!m.Stage.Retired() || m.HostSilent) {
			p.kept = append(p.kept, v1alpha1.Timer{Key: removedPrefix + string(m.ID), Time: p.stamp(), Subject: m.Addr.String()})
		}
	}
}

// shutOut ends servers that have outlived their pods. Forgetting one is not enough: it introduces itself again.
func (p *planner) shutOut() {
	var b batch
	for _, m := range p.Members {
		if !m.IsUp() || m.Present() || m.Pod != nil && (!m.HostSilent || !m.Stage.Stopping()) || len(m.Line.Slots) > 0 {
			continue
		}
		// Until its shard is whole again it may be the only other copy.
		needed := !p.dispensable(m) || !p.forgettable(m) || p.handingOver(m.Shard) || m.Synced() && p.rosterOf(m.Shard).state != closing && m.Shard.Copies() < p.Size()
		if p.lasted("outlived/"+m.Name, "", outlivePatience) && !needed {
			b.add(m, m.Name+" has left, but no kubelet stops its server")
		}
	}
	p.propose(&b, ShutDown{})
	p.shutOutRemoved()
	p.rememberRemoved()
}

func (p *planner) shutOutRemoved() {
	var removed []v1alpha1.Timer
	for _, timer := range p.Cluster.Status.Timers {
		if strings.HasPrefix(timer.Key, removedPrefix) && p.Now.Sub(timer.Time.Time) < rememberFor {
			removed = append(removed, timer)
		}
	}
	slices.SortStableFunc(removed, func(a, b v1alpha1.Timer) int { return b.Time.Compare(a.Time.Time) })
	removed = removed[:min(len(removed), mostRemoved)]
	p.kept = append(p.kept, removed...)
	var b batch
	for _, stranger := range p.Strangers {
		addr, wasOurs := formerAddress(removed, &stranger)
		if !wasOurs || stranger.Failing || !p.Served() || p.dependedOn(stranger.ID) {
			continue
		}
		if tried := p.resume("shut-out/"+string(stranger.ID), ""); p.due(tried, betweenForgets) {
			server := &model.Member{Name: "node " + string(stranger.ID), ID: stranger.ID, Addr: addr}
			b.add(server, server.Name+" was replaced, but its server has come back", p.another(tried))
		}
	}
	p.propose(&b, ShutDown{})
}

// formerAddress is where the stranger ran as a member, unless gossip has it at another pod address.
// The operator's password goes to no address that gossip alone has named.
func formerAddress(removed []v1alpha1.Timer, stranger *model.Stranger) (netip.AddrPort, bool) {
	for _, timer := range removed {
		if addr, err := netip.ParseAddrPort(timer.Subject); err == nil && timer.Key == removedPrefix+string(stranger.ID) {
			return addr, addr == stranger.Line.Addr || model.ThroughService(&stranger.Line)
		}
	}
	return netip.AddrPort{}, false
}
