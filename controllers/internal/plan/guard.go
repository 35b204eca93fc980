package plan

import (
	"fmt"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

const memoryRemedy = "raise resources.memory in its config, or write less"

// guardMemory ends a sync or a migration before a member would be killed for it, and says why syncs wait.
func (p *planner) guardMemory() {
	var stopped batch
	for _, r := range p.rosters {
		s, primary := &r.syncs, r.Primary
		if len(s.takers) > 0 && primary.Budget.Limit > 0 && (!s.held || primary.Report.Fork.Snapshot) {
			p.decision.Vigilant = true
		}
		if len(s.takers) > 0 && primary.Report.Fork.Snapshot {
			if age := p.timeFork(primary); primary.Overflows(age) {
				why := describePeak(primary, age)
				failure := p.another(s.record)
				failure.Subject, failure.Error = syncSubject(r, len(s.takers)), why
				stopped.add(primary, fmt.Sprintf("shard %d: the sync from %s is stopped: %s", r.Index, primary.Name, why), failure)
			}
		}
		switch {
		case s.cramped:
			p.blocked("shard %d: %s has no room for a sync: %s; %s", r.Index, primary.Name, describePeak(primary, 0), memoryRemedy)
		case s.record.Attempts > 0:
			p.blocked("shard %d: full syncs from %s keep failing (%d so far): %s; %s",
				r.Index, primary.Name, s.record.Attempts, s.record.Error, syncRemedy(primary))
		}
	}
	if len(stopped.members) > 0 {
		step := stopped.step(StopSync{})
		step.Warning = true
		p.act(step)
	}
	p.guardMigrations()
}

func syncRemedy(primary *model.Member) string {
	if _, chosen := settings.ReplicaBuffer(primary.Template().ConfigSettings[string(admin.OutputBuffers)]); chosen || primary.Budget.Limit == 0 {
		return "raise the replica's client-output-buffer-limit or resources.memory in its config, or write less"
	}
	return memoryRemedy
}

func (p *planner) guardMigrations() {
	var cancelled batch
	for _, j := range p.reshape.jobs {
		if !j.Export || slices.Contains(cancelled.members, j.source) {
			continue
		}
		p.decision.Vigilant = p.decision.Vigilant || j.source.Budget.Limit > 0
		var pressed *model.Member
		var age time.Duration
		if fork := j.source.Report.Fork; fork.Snapshot || fork.Export {
			if forked := p.timeFork(j.source); j.source.Overflows(forked) {
				pressed, age = j.source, forked
			}
		}
		// Where maxmemory leaves no room, nothing else stops an import.
		if pressed == nil && j.target.IsUp() && j.target.Overflows(0) && !j.target.Fits(0) {
			pressed = j.target
		}
		if pressed != nil {
			tried, why := p.migrationAttempts(), describePeak(pressed, age)
			tried.Time, tried.Attempts = p.stamp(), max(tried.Attempts, 1)
			tried.Error = fmt.Sprintf("it was stopped for the sake of %s: %s; %s", pressed.Name, why, memoryRemedy)
			cancelled.add(j.source, fmt.Sprintf("the migration of slots %s is stopped for the sake of %s: %s", j.Slots, pressed.Name, why), tried)
		}
	}
	if len(cancelled.members) > 0 {
		step := cancelled.step(CancelMigrations{})
		step.Warning = true
		p.act(step)
	}
}

// timeFork returns for how long the member's fork has run, if its memory is limited. The server's
// own count is in whole seconds, and it keeps none for an export.
func (p *planner) timeFork(m *model.Member) time.Duration {
	if m.Budget.Limit == 0 {
		return 0
	}
	return max(p.Now.Sub(p.firstSeen("fork/"+m.Name, "")), m.Report.Fork.Age-time.Second, m.Report.Fork.CopiedAge)
}

func describePeak(m *model.Member, age time.Duration) string {
	return fmt.Sprintf("with %s of data and %s of writes a second it would need %s, of a limit of %s",
		size(m.Report.Memory.Data), size(m.Report.InputRate), size(m.Peak(age)), size(m.Budget.Limit))
}

func size(bytes int64) string {
	if bytes < 2<<20 {
		return fmt.Sprintf("%d KiB", bytes>>10)
	}
	return fmt.Sprintf("%d MiB", bytes>>20)
}
