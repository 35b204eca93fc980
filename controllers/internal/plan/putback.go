package plan

import (
	"fmt"
	"maps"
	"slices"
	"strconv"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// liveEcho is how long a live change may take to be on record.
const liveEcho = time.Second

var betweenPutBacks = backoff{first: time.Second, most: 5 * time.Minute}

// putBack undoes what someone has set by hand on a member, of the live settings that its config decides.
// It is a repair, so it goes by the member's own template, whatever edit may be on its way.
func (p *planner) putBack() {
	if !p.Wish.LiveSettings || !p.Served() {
		return
	}
	var b batch
	var changes []map[admin.Setting]string
	for _, m := range p.Members {
		if !takesSettings(m) || !m.Present() || !prepared(m) {
			continue
		}
		wrong := p.strayed(m)
		if len(wrong) > 0 && p.pausedBy(p.putBackObstacle(m, wrong)) {
			delete(wrong, admin.MaxMemory)
			delete(wrong, admin.EvictionPolicy)
		}
		if len(wrong) == 0 {
			continue
		}
		found := describeStray(m, wrong)
		// Another operator may have just set a value, and have yet to note that on the member's record.
		if p.within(setLiveRule, liveEcho) {
			p.wakeAt(p.endOf(setLiveRule, liveEcho))
			p.wait("%s, which may be a live change that is not on record yet", found)
			continue
		}
		tried := p.resume(p.rule+"/"+m.Name, "")
		if tried.Error != "" {
			p.blocked("%s, and that cannot be put back: %s", found, tried.Error)
		}
		if !p.due(tried, betweenPutBacks) {
			p.wait("%s again", found)
			continue
		}
		b.add(m, found+"; it is put back", p.another(tried))
		changes = append(changes, wrong)
	}
	if len(changes) > 0 {
		step := b.step(PutBack{changes})
		step.Warning = true
		p.act(step)
	}
}

// strayed gives the right value of each setting that the member was seen to have another of.
func (f *facts) strayed(m *model.Member) (wrong map[admin.Setting]string) {
	config, release := m.Template().ConfigSettings, settings.ReleaseOf(m.Report.Version)
	check := func(name admin.Setting, value string) {
		running, seen := m.Running(name)
		if !seen || settings.Holds(string(name), value, running) || slices.Contains(m.Live.Record.Unsure, string(name)) || f.explained(m, name, running) {
			return
		}
		if wrong == nil {
			wrong = map[admin.Setting]string{}
		}
		wrong[name] = value
	}
	for name := range config {
		if value, known := release.LiveValue(name, config); known && admin.Setting(name) != admin.MaxMemory {
			check(admin.Setting(name), value)
		}
	}
	check(admin.MaxMemory, strconv.FormatInt(m.Budget.MaxMemory, 10))
	// The memory guard counts on the policy, so it is kept even where the config leaves it out.
	check(admin.EvictionPolicy, configured(m, admin.EvictionPolicy, settings.NoEviction))
	return wrong
}

// explained reports whether a value that is not the config's may be the doing of the operator or of the server.
func (f *facts) explained(m *model.Member, name admin.Setting, running string) bool {
	switch name {
	case admin.EvictionPolicy:
		// A member that takes slots is given this one, and tuning ends that.
		return running == settings.NoEviction
	case admin.MaxMemory:
		booted, _ := settings.ParseMemory(configured(m, admin.MaxMemory, "0"))
		limit := liveLimit(m)
		return limit == booted || f.mayEvict() && limit != 0 && (limit < m.Budget.MaxMemory || m.Budget.MaxMemory == 0)
	case settings.MaxClients:
		wanted, _ := strconv.Atoi(m.Configured(name))
		has, _ := strconv.Atoi(running)
		_, taken := m.Live.Record.Set[string(name)]
		return !taken && has < wanted && wanted > settings.UsualMaxClients
	}
	return false
}

func (f *facts) putBackObstacle(m *model.Member, wrong map[admin.Setting]string) *pause {
	if wrong[admin.EvictionPolicy] != "" && wrong[admin.EvictionPolicy] != settings.NoEviction && f.slotsMove(m.Shard) {
		return f.untilEcho(byNews.because("%s, and keeps it while slots move", describeStray(m, wrong)))
	}
	why := f.wouldEvict(m, wrong)
	if why != nil {
		why.reason = describeStray(m, wrong) + ", but " + why.reason
	}
	return why
}

func describeStray(m *model.Member, wrong map[admin.Setting]string) string {
	var all []string
	for _, name := range slices.Sorted(maps.Keys(wrong)) {
		running, _ := m.Running(name)
		all = append(all, fmt.Sprintf("%s %.80q in place of %.80q", name, running, wrong[name]))
	}
	return m.Name + " has " + some(all, ", ")
}
