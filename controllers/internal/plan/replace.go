package plan

import (
	"cmp"
	"fmt"
	"slices"
	"sync"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// There is one way to replace a member that works: add a successor, let it sync, hand the shard
// over if need be, and retire whichever member the shard can best do without. The four rules here
// differ only in why a member should go.

// cause is why a member should go, the most pressing first.
type cause int

const (
	displaced cause = iota
	outdated
	surplus
)

func (f *facts) causeOf(m *model.Member) cause {
	switch {
	case f.displacement(m).Cause != model.MayStay:
		return displaced
	case f.rolls(m) && f.budget.allows(plannedChange):
		return outdated
	}
	return surplus
}

func (f *facts) whyGo(m *model.Member) string {
	switch f.causeOf(m) {
	case displaced:
		return f.displacement(m).String()
	case outdated:
		return m.Outdated
	default:
		return fmt.Sprintf("shard %d has a member too many, and is best spread without it", m.Shard.Index)
	}
}

// nextToGo picks the member that is to get a successor, or nil. A primary goes last, so that its
// shard fails over once, and never to a version that its replicas cannot sync from.
func (f *facts) nextToGo(members []*model.Member) *model.Member {
	going := model.Where(members, func(m *model.Member) bool { return f.causeOf(m) != surplus })
	if len(going) == 0 {
		return nil
	}
	return slices.MinFunc(going, f.goesBefore)
}

func (f *facts) goesBefore(a, b *model.Member) int {
	return cmp.Or(
		cmp.Compare(f.causeOf(a), f.causeOf(b)),
		model.Prefer(!a.Leads(), !b.Leads()),
		model.Prefer(!a.Synced(), !b.Synced()),
		cmp.Compare(b.Serial, a.Serial),
	)
}

// spare picks the member that a shard with too many can best do without.
func (f *facts) spare(r *roster) *model.Member {
	next := f.nextToGo(r.present)
	candidates := model.Where(r.present, func(m *model.Member) bool { return m == next || !m.Leads() })
	// The successor of a displaced member is built from what has worked, and stays though that is outdated. So does any like it.
	newest := r.present[len(r.present)-1]
	needless := func(m *model.Member) bool {
		succeeds := f.causeOf(m) == outdated && f.causeOf(newest) == outdated && f.causeOf(next) == displaced
		return m.Copy.Empty() && !m.Leads() && f.causeOf(m) != surplus && !succeeds
	}
	if m := model.First(candidates, needless); m != nil {
		return m
	}
	return slices.MinFunc(candidates, func(a, b *model.Member) int {
		return cmp.Or(cmp.Compare(f.zonesOf(r, r.present, b), f.zonesOf(r, r.present, a)), f.goesBefore(a, b))
	})
}

// zonesOf counts the zones that some of a shard's members, less one, are in.
func (f *facts) zonesOf(r *roster, members []*model.Member, gone *model.Member) int {
	zones := make([]string, 0, 8)
	for _, m := range members {
		if zone := cmp.Or(m.Place(), m.Name); m != gone && !slices.Contains(zones, zone) && f.zoneCounts(r, m) {
			zones = append(zones, zone)
		}
	}
	return len(zones)
}

// coversZone reports whether the shard needs the member's zone, until one that has yet to sync makes up for it.
func (f *facts) coversZone(r *roster, m *model.Member) bool {
	synced := model.Where(r.present, (*model.Member).Synced)
	return f.zonesOf(r, synced, m) < min(f.zonesOf(r, synced, nil), f.zonesOf(r, r.present, m), f.Size())
}

// zoneCounts reports whether the member's zone, or one in its stead, can stay with the shard.
// If not, it is no reason to keep the member.
func (f *facts) zoneCounts(r *roster, m *model.Member) bool {
	open := func(zone string) bool {
		return zone == m.Place() || model.First(r.present, func(other *model.Member) bool { return other.Place() == zone && f.causeOf(other) != displaced }) == nil
	}
	offers := func(blueprint *model.Blueprint) bool {
		return blueprint != nil && slices.ContainsFunc(blueprint.Zones, open)
	}
	switch f.causeOf(m) {
	case displaced:
		return offers(f.Desired) && offers(f.Proven)
	case outdated:
		return offers(f.Desired)
	default:
		return true
	}
}

// shed takes the next step in each shard that has a member too many, if its spare goes for this cause.
func (p *planner) shed(why cause) {
	var retired, relay batch
	for _, r := range p.rosters {
		if r.state != replacing {
			continue
		}
		m := p.spare(r)
		if p.causeOf(m) != why {
			continue
		}
		othersSynced := model.Count(r.present, func(other *model.Member) bool { return other != m && other.Synced() })
		// A replica of a shard with no keys looks empty for a moment after a failover.
		unused := m.Copy.Empty() && (m.Stage == model.Joining || !m.Line.Replica)
		switch {
		case why == surplus && !m.Copy.Empty() && p.Cluster.Spec.Paused && p.rollPending(r):
		// Before the first slot is assigned, nobody follows a leader, and no successor could sync.
		case unused && (!m.Leads() || !p.Seeded && len(p.Owners) == 0) && !p.handingOver(r.Shard):
			retired.add(m, m.Name+" is withdrawn: "+p.whyGo(m), p.fruitless(r, m)...)
		case othersSynced < p.Size() || p.coversZone(r, m) || !r.Primary.IsUp() || !r.Primary.Present() || !m.Leads() && !p.dispensable(m):
			p.wait("shard %d: %s stays until its successor is synced", r.Index, m.Name)
		case m.Leads() && (why != outdated || p.roomToRoll(m)):
			p.queueHandOver(&relay, m, p.whyGo(m))
		case m.Leads():
		case p.handingOver(r.Shard):
			p.poll("shard %d is being handed over", r.Index)
		default:
			retired.add(m, m.Name+" retires: "+p.whyGo(m))
		}
	}
	p.proposeRelay(&relay)
	p.propose(&retired, Retire{})
}

// fruitless counts a successor as a failed start if it is withdrawn while a member still has to move, since another is added at once.
func (f *facts) fruitless(r *roster, m *model.Member) []v1alpha1.Timer {
	if m != r.present[len(r.present)-1] || f.hasToMove(m) || model.First(r.present, f.hasToMove) == nil {
		return nil
	}
	failure := f.failedStart(m)
	failure.Error = f.whyGo(m)
	return []v1alpha1.Timer{failure}
}

// rollPending reports whether a pause caught the shard in the middle of a roll. Its successor
// is then left as it is.
func (f *facts) rollPending(r *roster) bool {
	return model.First(r.present, f.rolls) != nil
}

// successors gathers those that one action adds. The members of its batch are their predecessors.
type successors struct {
	batch
	added []NewMember
}

func (p *planner) addSuccessor(to *successors, m *model.Member, blueprint *model.Blueprint, aim *v1alpha1.Aim, why string, attempts ...v1alpha1.Timer) {
	p.takeTurn(p.rosterOf(m.Shard))
	to.add(m, fmt.Sprintf("shard %d: a successor for %s: %s", m.Shard.Index, m.Name, why), attempts...)
	to.added = append(to.added, NewMember{Shard: m.Shard.Index, Join: v1alpha1.JoinReplica, Template: blueprint.Template, Aim: aim})
	if aim == nil || aim.Zone == "" {
		return
	}
	// The next is aimed as if this one had arrived, or all would make for the same zone.
	counts := p.tally()
	counts.members[m.Place()]--
	counts.members[aim.Zone]++
	if m.Leads() {
		counts.primaries[m.Place()]--
		counts.primaries[aim.Zone]++
	}
}

// drainNodes moves members off Nodes that are about to go, and out of pods that stay unready.
func (p *planner) drainNodes() {
	p.shed(displaced)
	var next successors
	for _, r := range p.rosters {
		if model.First(r.present, func(m *model.Member) bool { return p.causeOf(m) == displaced }) == nil || r.state == closing {
			continue
		}
		m := p.nextToGo(r.present)
		p.wait("%s has to move: %s", m.Name, p.displacement(m))
		if !p.Seeded || !r.state.staffed() || !r.Primary.IsUp() || !p.budget.allows(evacuation) || p.pausedBy(p.missingParts()) {
			continue
		}
		if blueprint := p.forHealing(r.Index); !p.pausedBy(p.startBackOff(r.Index, blueprint)) {
			p.addSuccessor(&next, m, blueprint, p.pick(r.Index, p.aims(blueprint, r.present, m)), p.whyGo(m))
		}
	}
	p.propose(&next.batch, AddMembers{next.added})
	if m := p.unreadyForNow; m != nil {
		p.wait("%s answers, but its pod is not ready", m.Name)
	}
}

// roll replaces outdated members, in order of shard, and in as many shards at once as the budget allows.
func (p *planner) roll() {
	p.shed(outdated)
	var next successors
	places, fits := p.budget.width(replacement), sync.OnceValue(func() bool { return p.roomToRoll(nil) })
	for _, r := range p.rosters {
		stale := model.First(r.present, p.rolls)
		if stale == nil || r.state == closing {
			continue
		}
		if !p.budget.allows(plannedChange) {
			p.blocked("%s is outdated (%s), but %s", stale.Name, stale.Outdated, p.budget.veto(plannedChange))
			return
		}
		m := p.nextToGo(r.present)
		if veto := p.budget.veto(replacement); !veto.keepsOut(r) {
			p.wait("%s is outdated: %s", stale.Name, stale.Outdated)
		} else {
			p.wait("%s is outdated: %s; it waits, since %s", stale.Name, stale.Outdated, veto)
		}
		if p.budget.allows(replacement) && p.causeOf(m) == outdated && r.state == steady && fits() && !p.pausedBy(p.missingParts()) && !p.pausedBy(p.startBackOff(r.Index, p.Desired)) {
			p.addSuccessor(&next, m, p.Desired, p.pick(r.Index, p.aims(p.Desired, r.present, m)), m.Outdated)
		}
		// A shard keeps its place between two of its members, and while it heals.
		p.takeTurn(r)
		if places--; places == 0 {
			break
		}
	}
	p.propose(&next.batch, AddMembers{next.added})
}

// retireSurplus removes members that a shard has too many of.
func (p *planner) retireSurplus() {
	p.shed(surplus)
	if spec := &p.Cluster.Spec; !p.budget.allows(plannedChange) && p.TargetSpec == nil && int(spec.ReplicasPerShard) != p.Replicas {
		p.blocked("replicasPerShard stays at %d, not %d: %s", p.Replicas, spec.ReplicasPerShard, p.budget.veto(plannedChange))
	}
}
