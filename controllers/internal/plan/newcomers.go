package plan

import (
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
func (f *facts) starts(shard int) v1alpha1.Timer { return f.record(shardKey("start", shard)) }

// keepFailedStarts keeps those records for as long as their shards have a newcomer, or need one.
func (p *planner) keepFailedStarts() {
	for _, timer := range p.Cluster.Status.Timers {
		if !strings.HasPrefix(timer.Key, "start/") {
			continue
		}
		i := slices.IndexFunc(p.rosters, func(r *roster) bool { return timer.Key == shardKey("start", r.Index) && r.fate != over })
		if i < 0 && p.reshape.missing > 0 || i >= 0 && p.takesNewcomers(p.rosters[i]) {
			p.keep(timer.Key)
		}
	}
}

func (f *facts) takesNewcomers(r *roster) bool {
	return len(r.present) < f.Size() || model.First(r.Members, joining) != nil || f.nextToGo(r.present) != nil
}

func joining(m *model.Member) bool { return m.Stage == model.Joining }

func (f *facts) failedStart(m *model.Member) v1alpha1.Timer {
	record := f.another(f.starts(m.Shard.Index))
	record.Subject, record.Error = templateID(m.Template()), m.Trouble.String()
	if why, unfit := f.unfit[m]; unfit {
		record.Error = why.String()
	}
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
func (f *facts) forHealing(shard int) *model.Blueprint {
	if failedLast(f.starts(shard), f.Proven) {
		return f.Desired
	}
	return f.Proven
}

// startBackOff says why the shard cannot be given a member of the blueprint just now.
func (f *facts) startBackOff(shard int, blueprint *model.Blueprint) *pause {
	record := f.starts(shard)
	until := record.Time.Add(betweenStarts.after(record.Attempts - 1))
	if !failedLast(record, blueprint) && !failedLast(record, f.Proven) || !f.Now.Before(until) {
		return nil
	}
	backOff := byPeople.because("shard %d: new members keep failing: %s", shard, record.Error)
	backOff.until = until
	return backOff
}

// missingParts says what a new pod would lack.
func (f *facts) missingParts() *pause {
	switch {
	case f.Desired == nil:
		return byPeople.because("no member can be built: %s", f.Wish.MenuProblem)
	case !f.Keys.Complete() && f.Keys.TLS.Invalid != "":
		return byPeople.because("no member can be built: %s", f.Keys.TLS.Invalid)
	case !f.Keys.Complete():
		return byNews.because("the cluster's Secrets are not in place yet")
	}
	return nil
}

// restoreReplicas adds the members that shards lack.
func (p *planner) restoreReplicas() {
	var added []NewMember
	var reasons []string
	for _, r := range p.rosters {
		missing := p.Size() - len(r.present)
		if r.state != short && r.state != abandoned || missing <= 0 || p.pausedBy(p.missingParts()) {
			continue
		}
		blueprint := p.forHealing(r.Index)
		if p.pausedBy(p.startBackOff(r.Index, blueprint)) {
			continue
		}
		first := v1alpha1.JoinReplica
		if r.state == abandoned && len(r.present) == 0 {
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
	trying := model.First(r.Members, joining) != nil
	if trying || len(r.present) < p.Size() || r.state.staffed() && p.nextToGo(r.present) != nil {
		p.blocked("shard %d: new members keep failing: %s", r.Index, p.starts(r.Index).Error)
	}
}

func (p *planner) awaitStart(m *model.Member) {
	if m.Troubled() {
		p.blocked("%s cannot start: %s", m.Name, m.Trouble)
	} else {
		p.wait("%s is starting", m.Name)
	}
}
