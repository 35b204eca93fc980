package plan

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// LiveChange is the settings that bring one running member up to date, and its record once it has them.
type LiveChange struct {
	Settings map[admin.Setting]string
	Record   model.LiveRecord
}

var betweenLiveChanges = backoff{first: time.Second, most: time.Minute}

// findLiveChanges notes the outdated members that need no successor.
func (p *planner) findLiveChanges() {
	for _, m := range p.Members {
		if m.Outdated == "" || !m.Present() {
			continue
		}
		// A change that was cut short is put right in place even if liveSettings has since been turned off.
		if !p.Wish.LiveSettings && (len(m.Live.Record.Unsure) == 0 || menu.Outdated(m.Template(), p.Wish.Template) != "") {
			continue
		}
		if changes := p.LiveChanges(m.Template(), p.Wish.Template, m.Live.Record.Unsure); len(changes) > 0 {
			if _, changed := changes[admin.MaxMemory]; changed {
				budget := settings.NewBudget(p.Wish.Template.ConfigSettings, m.Live.BudgetedFrom, m.Budget.Limit)
				changes[admin.MaxMemory] = strconv.FormatInt(budget.MaxMemory, 10)
			}
			if p.live == nil {
				p.live = map[*model.Member]map[admin.Setting]string{}
			}
			p.live[m] = changes
		}
	}
}

// rolls reports whether the member is outdated in a way that takes a successor.
func (f *facts) rolls(m *model.Member) bool { return m.Outdated != "" && f.live[m] == nil }

// forGrowth is what a member is built from that replaces no outdated one. It boots with no value that has yet to be tried live.
func (f *facts) forGrowth() *model.Blueprint {
	if f.Wish.LiveSettings && f.Desired != f.Proven && len(f.LiveChanges(f.Proven.Template, f.Wish.Template, nil)) > 0 {
		return f.Proven
	}
	return f.Desired
}

// setLive gives running members the settings that they lack: one first, and the rest once that one is seen to work with them.
func (p *planner) setLive() {
	if len(p.live) == 0 {
		return
	}
	waiting := model.Where(p.Members, func(m *model.Member) bool { return p.live[m] != nil })
	// The subject says which settings are on trial, and on whom.
	edit := templateID(&v1alpha1.MemberTemplate{ConfigSettings: p.Wish.Template.ConfigSettings}) + "/"
	firstName, begun := strings.CutPrefix(p.record(p.rule).Subject, edit)
	tried := v1alpha1.Timer{Key: p.rule}
	var first *model.Member
	if begun {
		tried, first = p.keep(p.rule), model.First(p.Members, func(m *model.Member) bool { return m.Name == firstName && m.Present() })
	}
	// One that has come to need a successor instead has shown nothing.
	if first != nil && p.rolls(first) {
		first = nil
	}
	taken := first != nil && p.live[first] == nil

	switch stale := waiting[0]; {
	case !p.budget.allows(plannedChange):
		p.blocked("%s is outdated (%s), but %s", stale.Name, stale.Outdated, p.budget.veto(plannedChange))
		return
	case !taken && p.Desired != p.Proven && tried.Cause == v1alpha1.CauseSettingRefused:
		p.blocked("the new settings were refused, and no other member is given them: %s", tried.Error)
		return
	case !p.Served():
		p.wait("%s is outdated: %s; it waits, since some slots are not served", stale.Name, stale.Outdated)
		return
	case first != nil && !first.IsUp():
		p.wait("%s was given the new settings first, and does not answer", first.Name)
		return
	case p.pausedBy(p.memoryObstacle(waiting)):
		return
	}

	next := model.Where(waiting, takesSettings)
	if len(next) == 0 {
		p.wait("%s is outdated: %s; it is set live once it is up", waiting[0].Name, waiting[0].Outdated)
		return
	}
	if !taken {
		// A replica has least to lose by a bad value.
		first = cmp.Or(first, model.First(next, func(m *model.Member) bool { return m.Synced() && !m.Leads() }), next[0])
		next, tried.Subject = []*model.Member{first}, edit+first.Name
	}
	p.giveLive(next, tried, !taken)
}

func takesSettings(m *model.Member) bool { return m.IsUp() && !m.Report.Loading }

func (p *planner) giveLive(members []*model.Member, tried v1alpha1.Timer, trial bool) {
	if tried.Cause == v1alpha1.CauseSettingRefused {
		p.blocked("the new settings were refused: %s", tried.Error)
	}
	if !p.due(tried, betweenLiveChanges) {
		p.wait("%s is outdated: %s; %s", members[0].Name, members[0].Outdated, cmp.Or(tried.Error, "it is set live next"))
		return
	}
	tried.Error, tried.Cause = "", ""
	changes := make([]LiveChange, len(members))
	for i, m := range members {
		changes[i] = LiveChange{p.live[m], model.RecordOf(m, p.Wish.Template.ConfigSettings)}
	}
	reason := "set " + describeSettings(changes[0].Settings) + " on " + names(members)
	if trial {
		reason += " first"
	}
	p.act(Step{Action: SetLive{changes}, Members: members, Reason: reason, attempts: []v1alpha1.Timer{p.another(tried)}})
}

func describeSettings(values map[admin.Setting]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(values)) {
		all = append(all, fmt.Sprintf("%s %.60q", name, values[name]))
	}
	return some(all, ", ")
}
