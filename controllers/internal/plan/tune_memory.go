package plan

import (
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// tuneMemory holds a running member to its budget, as far as that evicts nothing.
func (p *planner) tuneMemory(m *model.Member, want func(admin.Setting, string)) {
	if limit := m.Budget.MaxMemory; liveLimit(m) != limit && !p.shrinking(m) && !p.outgrown(m) && !p.keepsLimit(m) {
		want(admin.MaxMemory, strconv.FormatInt(limit, 10))
	}
	p.restoreEviction(m, want)
	configured := m.Template().ConfigSettings
	// An edit that would let the shard sync cannot wait for a roll, which needs a sync.
	if p.rosterOf(m.Shard).syncs.record.Attempts > 0 && p.Desired != nil && p.budget.allows(plannedChange) {
		if buffer, chosen := settings.ReplicaBuffer(p.Desired.Template.ConfigSettings[string(admin.OutputBuffers)]); chosen && m.Outdated != "" {
			wantBuffer(m, buffer, want)
			return
		}
		configured = p.Desired.Template.ConfigSettings
	}
	for name, value := range m.Budget.ForSyncs(configured) {
		switch name {
		case admin.OutputBuffers:
			wantBuffer(m, m.Budget.Buffer, want)
		case admin.Backlog:
			// The backlog counts against maxmemory.
			if now, _ := strconv.ParseInt(m.Report.Settings[name], 10, 64); m.Budget.Backlog < now || m.Fits(m.Budget.Backlog-now) {
				want(name, value)
			}
		default:
			want(name, value)
		}
	}
}

func wantBuffer(m *model.Member, bytes int64, want func(admin.Setting, string)) {
	if now, _ := settings.ReplicaBuffer(m.Report.Settings[admin.OutputBuffers]); now != bytes {
		want(admin.OutputBuffers, "replica "+strconv.FormatInt(bytes, 10)+" 0 0")
	}
}

// outgrown reports whether the shard already holds more than a maxmemory that the member did not
// boot with, and that only its pod's real limit calls for.
func (f *facts) outgrown(m *model.Member) bool {
	booted, _ := settings.ParseMemory(configured(m, admin.MaxMemory, "0"))
	if booted == m.Budget.MaxMemory || liveLimit(m) != booted || f.mayEvict() {
		return false
	}
	primary := m.Shard.Primary
	return !m.Fits(0) || primary != nil && (!primary.IsUp() || primary.Report.Memory.Used > model.Usable(m.Budget.MaxMemory))
}

// restoreEviction gives a member its maxmemory-policy back after a migration to it, once none of
// the keys that were sent could make it evict its own.
func (p *planner) restoreEviction(m *model.Member, want func(admin.Setting, string)) {
	policy := strings.ToLower(configured(m, admin.EvictionPolicy, settings.NoEviction))
	if policy == settings.NoEviction || m.Report.Settings[admin.EvictionPolicy] != settings.NoEviction {
		return
	}
	memory, limit := m.Report.Memory, liveLimit(m)
	switch {
	case p.mayEvict():
		want(admin.EvictionPolicy, policy)
	case p.slotsMove(m.Shard) || memory.Freeing && limit > 0 && memory.Used > limit:
		p.poll("%s evicts nothing while it takes slots", m.Name)
	// A cache that clients have filled meanwhile is over by their last write.
	case limit > 0 && memory.Used > limit+limit/100:
		p.blocked("%s holds %s after a migration, over its maxmemory of %s, and refuses writes; give it more memory, or accept eviction with the annotation %s",
			m.Name, size(memory.Used), size(limit), v1alpha1.AnnotationAllowEviction)
	default:
		want(admin.EvictionPolicy, policy)
	}
}
