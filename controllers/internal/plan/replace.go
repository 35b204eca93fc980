package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// There is one way to replace a member that works: add a successor, let it sync, hand the shard
// over if need be, and retire whichever member the shard can best do without. The four rules here
// differ only in why a member should go.

// cause is why a member should go, the most pressing first.
type cause int

const (
	evicted cause = iota
	outdated
	surplus
)

func (p *planner) causeOf(m *model.Member) cause {
	switch {
	case p.mustMove(m) != "":
		return evicted
	case m.Outdated != "" && p.Hold == "":
		return outdated
	}
	return surplus
}

func (p *planner) whyGo(m *model.Member) string {
	switch p.causeOf(m) {
	case evicted:
		return p.mustMove(m)
	case outdated:
		return m.Outdated
	default:
		return fmt.Sprintf("shard %d has a member too many, and is best spread without it", m.Shard.Index)
	}
}

// nextToGo picks the member that is to get a successor, or nil. A primary goes last, so that its
// shard fails over once, and never to a version that its replicas cannot sync from.
func (p *planner) nextToGo(members []*model.Member) *model.Member {
	going := model.Where(members, func(m *model.Member) bool { return p.causeOf(m) != surplus })
	if len(going) == 0 {
		return nil
	}
	return slices.MinFunc(going, p.goesBefore)
}

func (p *planner) goesBefore(a, b *model.Member) int {
	return cmp.Or(
		cmp.Compare(p.causeOf(a), p.causeOf(b)),
		model.Prefer(!a.Leads(), !b.Leads()),
		model.Prefer(!a.Synced(), !b.Synced()),
		cmp.Compare(b.Serial, a.Serial),
	)
}

// spare picks the member that a shard with too many can best do without.
func (p *planner) spare(r *roster) *model.Member {
	next := p.nextToGo(r.present)
	candidates := model.Where(r.present, func(m *model.Member) bool { return m == next || !m.Leads() && !m.Owns() })
	if m := model.First(candidates, func(m *model.Member) bool { return m.Empty() && !m.Leads() && p.causeOf(m) != surplus }); m != nil || len(candidates) == 0 {
		return m
	}
	return slices.MinFunc(candidates, func(a, b *model.Member) int {
		return cmp.Or(cmp.Compare(p.zonesOf(r, r.present, b), p.zonesOf(r, r.present, a)), p.goesBefore(a, b))
	})
}

// zonesOf counts the zones that some of a shard's members, less one, are in.
func (p *planner) zonesOf(r *roster, members []*model.Member, gone *model.Member) int {
	zones := map[string]bool{}
	for _, m := range members {
		if m != gone && p.zoneCounts(r, m) {
			zones[cmp.Or(m.Place(), m.Name)] = true
		}
	}
	return len(zones)
}

// coversZone reports whether the shard needs the member's zone, until one that has yet to sync makes up for it.
func (p *planner) coversZone(r *roster, m *model.Member) bool {
	synced := model.Where(r.present, (*model.Member).Synced)
	return p.zonesOf(r, synced, m) < min(p.zonesOf(r, synced, nil), p.zonesOf(r, r.present, m), p.Size())
}

// zoneCounts reports whether the member's zone, or one in its stead, can stay with the shard.
// If not, it is no reason to keep the member.
func (p *planner) zoneCounts(r *roster, m *model.Member) bool {
	used := places(r.present, m)
	offers := func(blueprint *model.Blueprint) bool {
		return blueprint != nil && slices.ContainsFunc(blueprint.Zones, func(zone string) bool { return zone == m.Place() || !slices.Contains(used, zone) })
	}
	switch p.causeOf(m) {
	case evicted:
		return offers(p.Desired) && offers(p.Proven)
	case outdated:
		return offers(p.Desired)
	default:
		return true
	}
}

// shed takes the next step in each shard that has a member too many, if its spare goes for this cause.
func (p *planner) shed(why cause) {
	var retired batch
	for _, r := range p.rosters {
		if len(r.present) <= p.Size() || !r.kept() {
			continue
		}
		m := p.spare(r)
		if m == nil || p.causeOf(m) != why {
			continue
		}
		othersSynced := model.Count(r.present, func(other *model.Member) bool { return other != m && other.Synced() })
		switch {
		case why == surplus && p.Hold != "" && !m.Empty() && p.Cluster.Spec.Paused && p.rollPending(r):
		// Before the first slot is assigned, nobody follows a leader, and no successor could sync.
		case m.Empty() && (!m.Leads() || !p.Seeded && len(p.Owners) == 0) && !p.handingOver(r.Shard):
			retired.add(m, m.Name+" is withdrawn: "+p.whyGo(m))
		case othersSynced < p.Size() || p.coversZone(r, m) || !r.Primary.IsUp() || !r.Primary.Present() || !m.Leads() && !p.dispensable(m):
			p.await("shard %d: %s stays until its successor is synced", r.Index, m.Name)
		case m.Leads() && (why != outdated || p.roomToRoll(m)):
			p.handOver(m, p.whyGo(m))
		case m.Leads():
		case p.handingOver(r.Shard):
			p.wait("shard %d is being handed over", r.Index)
		default:
			retired.add(m, m.Name+" retires: "+p.whyGo(m))
		}
	}
	p.propose(&retired, Retire{})
}

// rollPending reports whether a pause caught the shard in the middle of a roll. Its successor
// is then left as it is.
func (p *planner) rollPending(r *roster) bool {
	return model.First(r.present, func(m *model.Member) bool { return m.Outdated != "" }) != nil
}

// succeed adds a successor for the member.
func (p *planner) succeed(r *roster, m *model.Member, blueprint *model.Blueprint, aim *v1alpha1.Aim, why string, attempts ...v1alpha1.Timer) {
	p.surging = true
	p.act(Step{
		Action:   AddMembers{[]NewMember{{Shard: r.Index, Join: v1alpha1.JoinReplica, Template: blueprint.Template, Aim: aim}}},
		Reason:   fmt.Sprintf("shard %d: a successor for %s: %s", r.Index, m.Name, why),
		Members:  []*model.Member{m},
		attempts: attempts,
	})
}

// inMotion returns a shard that has a successor, or nil. With skipStuck, one whose successor
// cannot start, or is held, does not count.
func (p *planner) inMotion(skipStuck bool) *roster {
	troubled := func(m *model.Member) bool { return m.Trouble != "" }
	for _, r := range p.rosters {
		if len(r.present) <= p.Size() || !r.kept() {
			continue
		}
		stuck := model.First(r.present, troubled) != nil || p.Hold != "" && p.nextToGo(r.present) == nil
		if !skipStuck || !stuck {
			return r
		}
	}
	return nil
}

func (p *planner) whole(r *roster) bool { return len(r.present) == p.Size() && r.Copies() == p.Size() }

// drainNodes moves members off Nodes that are about to go, and out of pods that stay unready.
func (p *planner) drainNodes() {
	p.shed(evicted)
	for _, r := range p.rosters {
		if model.First(r.present, func(m *model.Member) bool { return p.causeOf(m) == evicted }) == nil || !r.kept() {
			continue
		}
		m := p.nextToGo(r.present)
		p.await("%s has to move: %s", m.Name, p.mustMove(m))
		if !p.Seeded || len(r.present) != p.Size() || !r.Primary.IsUp() || p.surging || p.inMotion(true) != nil || !p.canBuild() {
			continue
		}
		if blueprint := p.forHealing(r.Index); p.mayAdd(r.Index, blueprint) {
			p.succeed(r, m, blueprint, p.pick(r.Index, p.aims(blueprint, r.present, m)), p.mustMove(m))
		}
	}
	if m := p.unreadyForNow; m != nil {
		p.await("%s answers, but its pod is not ready", m.Name)
	}
}

// roll replaces outdated members, one shard at a time and in order.
func (p *planner) roll() {
	p.shed(outdated)
	for _, r := range p.rosters {
		stale := model.First(r.present, func(m *model.Member) bool { return m.Outdated != "" })
		if stale == nil || !r.kept() {
			continue
		}
		if p.Hold != "" {
			p.blocked("%s is outdated (%s), but %s", stale.Name, stale.Outdated, p.Hold)
			return
		}
		m := p.nextToGo(r.present)
		p.await("%s is outdated: %s", stale.Name, stale.Outdated)
		calm := p.Served() && !p.surging && !p.reshape.busy && p.inMotion(false) == nil
		if calm && p.causeOf(m) == outdated && p.whole(r) && p.roomToRoll(nil) && p.canBuild() && p.mayAdd(r.Index, p.Desired) {
			p.succeed(r, m, p.Desired, p.pick(r.Index, p.aims(p.Desired, r.present, m)), m.Outdated)
		}
		p.starts(r.Index)
		p.surging = true
		return
	}
}

// retireSurplus removes members that a shard has too many of.
func (p *planner) retireSurplus() {
	p.shed(surplus)
	if spec := &p.Cluster.Spec; p.Hold != "" && p.TargetSpec == nil && int(spec.ReplicasPerShard) != p.Replicas {
		p.blocked("replicasPerShard stays at %d, not %d: %s", p.Replicas, spec.ReplicasPerShard, p.Hold)
	}
}

// A zone may have Nodes but no room for good. With bestEffort the operator then stops trying,
// until the set of working zones changes.
const bestEffortSpreads = 5

var betweenSpreads = backoff{first: 10 * time.Second, most: 10 * time.Minute}

// spreadZones replaces a replica that shares a zone with its shard, once there is a zone that it lacks.
func (p *planner) spreadZones() {
	if p.Desired == nil || p.Hold != "" {
		return
	}
	for _, r := range p.rosters {
		m := model.First(r.present, func(m *model.Member) bool {
			beside := func(other *model.Member) bool { return other != m && other.Zone == m.Zone }
			return !m.Leads() && m.Zone != "" && model.First(r.present, beside) != nil
		})
		if m == nil || !r.wanted {
			continue
		}
		tried := p.attempts(shardKey("spread", r.Index), fingerprint(append([]string{m.Name}, p.Desired.Zones...)...))
		used := places(r.present, nil)
		if len(r.present) != p.Size() || !slices.ContainsFunc(p.Desired.Zones, func(zone string) bool { return !slices.Contains(used, zone) }) {
			continue
		}
		if !required(p.Desired) && tried.Attempts >= bestEffortSpreads {
			continue
		}
		p.await("shard %d has two members in %s, and another zone works", r.Index, m.Zone)
		calm := p.Served() && !p.surging && !p.reshape.busy && p.inMotion(false) == nil
		if calm && p.whole(r) && p.due(tried, betweenSpreads) && p.canBuild() {
			aims := p.aims(p.Desired, r.present, m)
			aim := aims[int(tried.Attempts)%len(aims)]
			aim.Strict = true
			p.succeed(r, m, p.Desired, aim, "it shares "+m.Zone+" with its shard", p.another(tried))
		}
	}
}
