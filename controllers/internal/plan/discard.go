package plan

import (
	"cmp"
	"slices"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// discardNewcomers withdraws members that hold no data, when another would do better.
func (p *planner) discardNewcomers() {
	var removed, retired batch
	for _, r := range p.rosters {
		for _, m := range r.present {
			if m.Stage != model.Joining && !p.unwanted(m) {
				continue
			}
			if !m.Copy.Empty() || m.Leads() && !p.unwanted(m) {
				continue
			}
			into := &removed
			if m.Started() {
				into = &retired
			}
			p.addDiscard(into, r, m)
		}
	}
	p.propose(&removed, Remove{})
	p.propose(&retired, Retire{})
}

func (p *planner) addDiscard(b *batch, r *roster, m *model.Member) {
	switch why, unfit := p.unfit[m]; {
	case p.unwanted(m):
		b.add(m, m.Name+" holds no data, and its shard is no longer wanted")
	case p.Desired != nil && (p.rolls(m) || m.Outdated != "" && m.Troubled()) && !p.Desired.Built(m) && !p.Proven.Built(m):
		b.add(m, m.Name+" holds no data, and is outdated: "+m.Outdated)
	case !m.Started() && m.Displacement.Cause != model.MayStay:
		b.add(m, m.Name+" holds no data, and "+m.Displacement.String())
	case avoidsNobody(r, m):
		b.add(m, m.Name+" has no Node yet, and keeps out of a zone that its shard has left")
	case unfit && !m.Line.Replica:
		b.add(m, m.Name+" is withdrawn: "+why.String(), p.failedStart(m))
	case !m.Started() && m.Troubled():
		retry := p.anotherTry(r, m)
		if retry == atOnce || retry == inTime && p.lasted("stuck/"+m.Name, "", stuckPatience.after(p.starts(r.Index).Attempts+1)) {
			b.add(m, m.Name+" is withdrawn: "+m.Trouble.String(), p.failedStart(m))
		}
	}
}

// avoidsNobody reports whether a member that is yet to be scheduled keeps out of a zone for the sake of a sibling that
// has gone. Nobody knows where it will land, so the next member could not be kept apart from it.
func avoidsNobody(r *roster, m *model.Member) bool {
	left := func(zone string) bool { return !slices.Contains(places(r.present, m), zone) }
	return m.Host == "" && m.Node.Spec.Aim != nil && slices.ContainsFunc(m.Node.Spec.Aim.Avoid, left)
}

// unwanted reports whether the member was added for a shard that is no longer asked for, and has yet to join anything.
func (f *facts) unwanted(m *model.Member) bool {
	r := f.rosterOf(m.Shard)
	return r.fate == leaving && r.state == closing && (f.budget.allows(plannedChange) || !f.Seeded) && (m.ID == "" && m.Stage == model.Joining || m.Alone() && !prepared(m))
}

// retry is when a member that cannot start should make way for one with another name, template or aim.
type retry int

const (
	never retry = iota
	inTime
	atOnce
)

func (f *facts) anotherTry(r *roster, m *model.Member) retry {
	if f.Desired == nil {
		return never
	}
	if m.HostSilent || m.Trouble.Cause == model.NameInUse {
		return atOnce
	}
	others := model.Where(r.present, func(other *model.Member) bool { return other != m })
	going := f.nextToGo(others)
	blueprint := f.Desired
	if !blueprint.Built(m) {
		blueprint = f.Proven
	}
	// A successor that stalls a roll harms nothing, until its place is needed for healing.
	needed := len(others) < f.Size() || going != nil && f.causeOf(going) == displaced
	otherTemplate := f.Desired != f.Proven && (needed || blueprint == f.Proven)
	if otherTemplate && blueprint == f.Desired && !failedLast(f.starts(r.Index), f.Proven) {
		return atOnce
	}
	if !otherTemplate && (needed || going != nil) {
		if len(others) < f.Size() {
			going = nil
		}
		aims := f.aims(blueprint, others, going)
		same := len(aims) == 1 && sameAim(aims[0], m.Node.Spec.Aim)
		// A preference that failed has had every zone tried for it already.
		soft := !strict(m.Node.Spec.Aim) && !strict(aims[0]) && !required(blueprint)
		if m.Trouble.Cause != model.Unschedulable || same || soft {
			return never
		}
	}
	return inTime
}

func strict(aim *v1alpha1.Aim) bool { return aim != nil && aim.Strict }

func sameAim(a, b *v1alpha1.Aim) bool {
	a, b = cmp.Or(a, &v1alpha1.Aim{}), cmp.Or(b, &v1alpha1.Aim{})
	return a.Zone == b.Zone && a.Strict == b.Strict && slices.Equal(a.Avoid, b.Avoid)
}
