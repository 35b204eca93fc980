package plan

import (
	"cmp"
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

const evictionRemedy = "give it more memory, or accept eviction with the annotation " + v1alpha1.AnnotationAllowEviction

// memoryObstacle says why maxmemory or its policy cannot be set on these members now, if either is to be.
// Valkey takes any value, and then evicts or refuses writes.
func (f *facts) memoryObstacle(members []*model.Member) *pause {
	for _, m := range members {
		changes := f.live[m]
		if changes[admin.MaxMemory] == "" && changes[admin.EvictionPolicy] == "" {
			continue
		}
		// Both count on the limits and the policies that they began with.
		if f.budget.transfer != nil {
			return byNews.because("%s is outdated: %s; it waits, since %s", m.Name, m.Outdated, f.budget.veto(replacement))
		}
		if f.budget.reshaping || f.slotsMove(m.Shard) {
			return f.untilEcho(byNews.because("%s is outdated: %s; it waits, since scaling comes first", m.Name, m.Outdated))
		}
		if why := f.wouldEvict(m, changes); why != nil {
			return why
		}
	}
	return nil
}

// wouldEvict says why the member must not be given these settings, if they would cost its shard keys or writes.
// A replica evicts nothing, but may be promoted, so it is the primary's data that must fit.
func (f *facts) wouldEvict(m *model.Member, changes map[admin.Setting]string) *pause {
	now, primary := liveLimit(m), m.Shard.Primary
	next := now
	if text, changed := changes[admin.MaxMemory]; changed {
		next, _ = strconv.ParseInt(text, 10, 64)
	}
	had := m.Report.Settings[admin.EvictionPolicy]
	policy := strings.ToLower(cmp.Or(changes[admin.EvictionPolicy], had))
	lowered := next != 0 && (now == 0 || next < now)
	switch {
	case !lowered && (next == 0 || policy == had || policy == settings.NoEviction), !primary.Owns():
		return nil
	case !primary.IsUp():
		return byNews.because("%s keeps its maxmemory and its policy while its primary does not answer", m.Name)
	case f.mayEvict() && policy != settings.NoEviction:
		return nil
	}
	// A cache that clients have filled is over by their last write. A new limit must leave room to spare, as in a roll.
	room, used := next+next/100, primary.Report.Memory.Used
	if lowered && next != m.Budget.MaxMemory {
		room = model.Usable(next)
	}
	switch short := (shortage{holder: primary, capacity: next}); {
	case used <= room:
		return nil
	case !lowered:
		return byPeople.because("%s holds %s, over its maxmemory of %s, and would evict keys at once under maxmemory-policy %s; %s",
			primary.Name, size(used), size(next), policy, evictionRemedy)
	case f.mayEvict():
		return byPeople.because("%s, and maxmemory-policy noeviction evicts nothing", short)
	default:
		return byPeople.because("%s; %s", short, evictionRemedy)
	}
}

// keepsLimit reports whether tuning must leave a maxmemory alone that someone has raised, since the data has grown into it.
func (f *facts) keepsLimit(m *model.Member) bool {
	return (f.Wish.LiveSettings || len(m.Live.Record.Unsure) > 0 || f.Wish.Template == nil && m.Live.Record.String() != "") &&
		prepared(m) && f.wouldEvict(m, map[admin.Setting]string{admin.MaxMemory: strconv.FormatInt(m.Budget.MaxMemory, 10)}) != nil
}
