package plan

import (
	"cmp"
	"encoding/json"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

var (
	// betweenStarts spaces out members that keep dying. The first replacement does not wait.
	betweenStarts = backoff{first: 2 * time.Second, most: time.Minute}
	// stuckPatience grows, so that an autoscaler has time to bring a Node in the end.
	stuckPatience = backoff{first: 15 * time.Second, most: 4 * time.Minute}
)

// starts is the record of a shard's newcomers that failed. Its subject is the template of the last.
func (p *planner) starts(shard int) v1alpha1.Timer { return p.recall(shardKey("start", shard)) }

func (p *planner) failedStart(m *model.Member) v1alpha1.Timer {
	record := p.another(p.starts(m.Shard.Index))
	record.Subject, record.Error = templateID(m.Template()), cmp.Or(m.Trouble, p.unfit[m])
	return record
}

func templateID(template *v1alpha1.MemberTemplate) string {
	text, _ := json.Marshal(template)
	return fingerprint(string(text))
}

func failedLast(record v1alpha1.Timer, blueprint *model.Blueprint) bool {
	return record.Attempts > 0 && record.Subject == templateID(blueprint.Template)
}

// forHealing is what a replacement is built from: what worked before, unless that has just failed.
func (p *planner) forHealing(shard int) *model.Blueprint {
	if failedLast(p.starts(shard), p.Proven) {
		return p.Desired
	}
	return p.Proven
}

// mayAdd reports whether the shard can be given a member of the blueprint now, or states why not.
func (p *planner) mayAdd(shard int, blueprint *model.Blueprint) bool {
	record := p.starts(shard)
	if !failedLast(record, blueprint) && !failedLast(record, p.Proven) {
		return true
	}
	record.Attempts--
	if p.due(record, betweenStarts) {
		return true
	}
	p.blocked("shard %d: new members keep failing: %s", shard, record.Error)
	return false
}

// canBuild reports whether a new pod would find all that it needs, or states why not.
func (p *planner) canBuild() bool {
	switch {
	case p.Desired == nil:
		p.blocked("no member can be built: %s", p.Wish.MenuProblem)
	case !p.Keys.Complete() && p.Keys.TLS.Invalid != "":
		p.blocked("no member can be built: %s", p.Keys.TLS.Invalid)
	case !p.Keys.Complete():
		p.await("the cluster's Secrets are not in place yet")
	default:
		return true
	}
	return false
}

// restoreReplicas adds the members that shards lack.
func (p *planner) restoreReplicas() {
	var added []NewMember
	var reasons []string
	for _, r := range p.rosters {
		missing := p.Size() - len(r.present)
		if missing <= 0 || !r.kept() || r.awaited || !p.canBuild() {
			continue
		}
		blueprint := p.forHealing(r.Index)
		if !p.mayAdd(r.Index, blueprint) {
			continue
		}
		first := v1alpha1.JoinReplica
		if r.abandoned && len(r.present) == 0 {
			first = v1alpha1.JoinPrimary
		}
		added = append(added, p.newMembers(r.Index, blueprint, r.present, missing, first)...)
		reasons = append(reasons, fmt.Sprintf("shard %d lacks %s", r.Index, count(missing, "member")))
	}
	if len(added) > 0 {
		p.act(Step{Action: AddMembers{added}, Reason: some(reasons, "; ")})
	}
}

// startPods gives a pod to each member that has never had one, and says what keeps pods from running.
func (p *planner) startPods() {
	unborn := model.Where(p.Members, func(m *model.Member) bool { return m.Health == model.Unborn && m.Present() && !p.unwanted(m) })
	if len(unborn) > 0 && p.Keys.Complete() {
		p.act(Step{Action: StartPods{}, Members: unborn, Reason: "no pod yet for " + names(unborn)})
	}
	for _, m := range p.Members {
		if m.Present() && !m.Started() {
			p.awaitStart(m)
		}
	}
	for _, r := range p.rosters {
		p.reportFailedStarts(r)
	}
}

// reportFailedStarts keeps the cause in status between attempts too, until a new member works or none is needed.
func (p *planner) reportFailedStarts(r *roster) {
	stored := model.FindTimer(p.Cluster, shardKey("start", r.Index))
	if stored == nil || stored.Attempts < 2 || p.Desired == nil || !failedLast(*stored, p.Desired) && !failedLast(*stored, p.Proven) {
		return
	}
	trying := model.First(r.Members, (*model.Member).Joining) != nil
	if trying || len(r.present) < p.Size() || len(r.present) == p.Size() && p.nextToGo(r.present) != nil {
		p.blocked("shard %d: new members keep failing: %s", r.Index, p.starts(r.Index).Error)
	}
}

// unwanted reports whether the member was added for a shard that is no longer asked for, and has yet to join anything.
func (p *planner) unwanted(m *model.Member) bool {
	r := p.rosterOf(m.Shard)
	return r.leaving && !r.kept() && (p.Hold == "" || !p.Seeded) && (m.ID == "" && m.Joining() || m.IsUp() && m.Alone() && !admitted(m))
}

// discardNewcomers withdraws members that hold no data, when another would do better.
func (p *planner) discardNewcomers() {
	var removed, retired batch
	for _, r := range p.rosters {
		for _, m := range r.present {
			if !m.Joining() && !p.unwanted(m) {
				continue
			}
			record := p.starts(r.Index)
			if !m.Empty() || m.Leads() && !p.unwanted(m) {
				continue
			}
			into := &removed
			if m.Started() {
				into = &retired
			}
			if why := p.obsolete(m); why != "" {
				into.add(m, m.Name+" holds no data, and "+why)
			} else if why := p.unfit[m]; why != "" && !m.Line.Replica {
				into.add(m, m.Name+" is withdrawn: "+why, p.failedStart(m))
			} else if !m.Started() && m.Trouble != "" && p.worthAnotherTry(r, m, record) {
				into.add(m, m.Name+" is withdrawn: "+m.Trouble, p.failedStart(m))
			}
		}
	}
	p.propose(&removed, Remove{})
	p.propose(&retired, Retire{})
}

func (p *planner) obsolete(m *model.Member) string {
	if p.unwanted(m) {
		return "its shard is no longer wanted"
	}
	if p.Desired != nil && m.Outdated != "" && !p.Desired.Built(m) && !p.Proven.Built(m) {
		return "is outdated: " + m.Outdated
	}
	if !m.Started() {
		return m.Evicted
	}
	return ""
}

func (p *planner) awaitStart(m *model.Member) {
	if m.Trouble != "" {
		p.blocked("%s cannot start: %s", m.Name, m.Trouble)
	} else {
		p.await("%s is starting", m.Name)
	}
}

// worthAnotherTry reports whether a member that cannot start should make way for one with
// another name, template or aim.
func (p *planner) worthAnotherTry(r *roster, m *model.Member, record v1alpha1.Timer) bool {
	if p.Desired == nil {
		return false
	}
	if m.HostSilent || strings.Contains(m.Trouble, m.Name) && strings.HasSuffix(m.Trouble, model.NotOurs) {
		return true
	}
	others := model.Where(r.present, func(other *model.Member) bool { return other != m })
	going := p.nextToGo(others)
	blueprint := p.Desired
	if !blueprint.Built(m) {
		blueprint = p.Proven
	}
	// A successor that stalls a roll harms nothing, until its place is needed for healing.
	needed := len(others) < p.Size() || going != nil && p.causeOf(going) == evicted
	otherTemplate := p.Desired != p.Proven && (needed || blueprint == p.Proven)
	if otherTemplate && blueprint == p.Desired && !failedLast(record, p.Proven) {
		return true
	}
	if !otherTemplate && (needed || going != nil) {
		if len(others) < p.Size() {
			going = nil
		}
		aims := p.aims(blueprint, others, going)
		same := len(aims) == 1 && sameAim(aims[0], m.Node.Spec.Aim)
		// A preference that failed has had every zone tried for it already.
		soft := !strict(m.Node.Spec.Aim) && !strict(aims[0]) && !required(blueprint)
		if !m.Unschedulable || same || soft {
			return false
		}
	}
	return p.lasted("stuck/"+m.Name, "", stuckPatience.after(record.Attempts+1))
}

func strict(aim *v1alpha1.Aim) bool { return aim != nil && aim.Strict }

func sameAim(a, b *v1alpha1.Aim) bool {
	a, b = cmp.Or(a, &v1alpha1.Aim{}), cmp.Or(b, &v1alpha1.Aim{})
	return a.Zone == b.Zone && a.Strict == b.Strict && slices.Equal(a.Avoid, b.Avoid)
}
