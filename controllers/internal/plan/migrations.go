package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	// slowestMigration is the rate, in bytes a second, below which a job counts as stuck.
	slowestMigration = 5 << 20
	// migrationEcho is how long a migration that another operator asked for may take to show.
	migrationEcho = time.Second
	// stallTimer runs while any export does, whoever asked for it.
	stallTimer = "migration-stall"
)

var (
	betweenMigrations = backoff{first: time.Second, most: 30 * time.Second}
	stallPatience     = backoff{first: 20 * time.Second, most: 160 * time.Second}
)

// job is a running migration. Either end is nil if it is no member.
type job struct {
	admin.Migration
	source, target *model.Member
}

func (j job) touches(shard *model.Shard) bool {
	return j.source != nil && j.source.Shard == shard || j.target != nil && j.target.Shard == shard
}

func (f *facts) runningJobs() []job {
	var jobs []job
	var byID map[admin.NodeID]*model.Member
	for _, m := range f.Members {
		for _, migration := range m.Migrations {
			if !migration.Running() || migration.Source == "" {
				continue
			}
			if byID == nil {
				byID = make(map[admin.NodeID]*model.Member, len(f.Members))
				for _, m := range f.Members {
					byID[m.ID] = m
				}
			}
			jobs = append(jobs, job{migration, byID[migration.Source], byID[migration.Target]})
		}
	}
	return jobs
}

// slotsMove reports whether slots may be moving to or from the shard. A failover that meets the
// end of a migration loses writes.
func (f *facts) slotsMove(shard *model.Shard) bool {
	return slices.ContainsFunc(f.reshape.jobs, func(j job) bool { return j.touches(shard) }) ||
		len(f.reshape.moves) > 0 && f.within(moveSlotsRule, migrationEcho)
}

// untilEcho has a pause that a migration causes end when one that was asked for must have shown.
func (f *facts) untilEcho(why *pause) *pause {
	if f.within(moveSlotsRule, migrationEcho) {
		why.until = f.endOf(moveSlotsRule, migrationEcho)
	}
	return why
}

// migrationAttempts counts the batches started since a slot last arrived.
func (f *facts) migrationAttempts() v1alpha1.Timer {
	left := 0
	for _, move := range f.reshape.moves {
		left += move.Slots.Count()
	}
	tried := f.record(moveSlotsRule)
	if subject := strconv.Itoa(left); tried.Subject != subject {
		return v1alpha1.Timer{Key: moveSlotsRule, Subject: subject}
	}
	return tried
}

// cancelMigrations stops jobs that are stuck, or that a change of target has made needless.
func (p *planner) cancelMigrations() {
	exports := slices.DeleteFunc(slices.Clone(p.reshape.jobs), func(j job) bool { return !j.Export })
	if len(exports) == 0 {
		return
	}
	states := make([]string, len(exports))
	var bytes int64
	for i, j := range exports {
		states[i] = j.Name + string(j.State)
		bytes = max(bytes, j.source.Report.Memory.Data)
	}
	patience := stallPatience.after(max(p.migrationAttempts().Attempts, 1)) + time.Duration(bytes/slowestMigration)*time.Second
	stalled := p.lasted(stallTimer, fingerprint(states...), patience)

	var b batch
	for _, j := range exports {
		gives := slices.ContainsFunc(p.reshape.moves, func(move Move) bool { return move.From == j.source })
		needless := p.Served() && p.reshape.missing == 0 && len(j.Slots.Intersect(j.source.Slots)) > 0 &&
			(!gives || j.target == nil || p.rosterOf(j.target.Shard).fate == leaving)
		switch {
		case slices.Contains(b.members, j.source):
		case stalled:
			b.add(j.source, fmt.Sprintf("the migration of slots %s is stuck in state %s", j.Slots, j.State))
		case needless:
			b.add(j.source, fmt.Sprintf("slots %s no longer need to move", j.Slots))
		}
	}
	if len(b.members) > 0 {
		step := b.step(CancelMigrations{})
		step.Warning = stalled
		p.act(step)
	}
}

// moveSlots starts the next batch of migrations, once the last has ended.
func (p *planner) moveSlots() {
	r := &p.reshape
	if open := p.openSlots(); len(open) > 0 {
		p.blocked("%s was left open by a move by hand; no slot moves until it is finished or set stable", some(open, ", "))
		return
	}
	if len(r.moves) == 0 && len(r.jobs) == 0 {
		return
	}
	p.keep(moveSlotsRule)
	tried := p.migrationAttempts()
	p.decision.Poll = p.decision.Poll || len(r.jobs) > 0
	switch {
	case len(r.jobs) > 0 && tried.Attempts > 1:
		p.blocked("migrating slots, attempt %d: %s", tried.Attempts, p.migrationFailure(tried))
	case len(r.jobs) > 0:
		p.poll("migrating slots: %s to go", tried.Subject)
	case !p.budget.allows(plannedChange):
		p.blocked("%s slots have to move, but %s", tried.Subject, p.budget.veto(plannedChange))
	case !p.budget.allows(migration):
		p.wait("%s slots have to move, but %s", tried.Subject, p.budget.veto(migration))
	case len(r.overfull) > 0:
	case len(r.ready) == 0 && r.cramped != nil:
		p.blocked("%s has no room to send slots: %s; %s", r.cramped.Name, describePeak(r.cramped, 0), memoryRemedy)
	case len(r.ready) == 0:
		// Members that are starting or syncing have waits of their own.
		p.decision.Poll = p.decision.Poll || !r.stuck && model.First(p.Members, hopeful) == nil
		p.pause(r.unready)
	case !p.due(tried, betweenMigrations):
		p.blocked("slots did not move, and are tried again: %s", p.migrationFailure(tried))
	case !p.copyFunctions():
		p.startMigrations(tried)
	}
}

// copyFunctions gives targets the libraries that their sources have, since those do not travel
// with slots. It reports whether any is missing.
func (p *planner) copyFunctions() bool {
	var targets []*model.Member
	var missing [][]admin.Library
	for _, move := range p.reshape.ready {
		for _, library := range move.From.Libraries {
			named := func(other admin.Library) bool { return other.Name == library.Name }
			if slices.ContainsFunc(move.To.Libraries, named) {
				continue
			}
			i := slices.Index(targets, move.To)
			if i < 0 {
				i, targets, missing = len(targets), append(targets, move.To), append(missing, nil)
			}
			if !slices.ContainsFunc(missing[i], named) {
				missing[i] = append(missing[i], library)
			}
		}
	}
	if len(targets) > 0 {
		p.act(Step{Action: CopyFunctions{missing}, Members: targets, Reason: names(targets) + " must have the function libraries before any slot"})
	}
	return len(targets) > 0
}

func (p *planner) startMigrations(tried v1alpha1.Timer) {
	var moves []Move
	var sources []*model.Member
	var reasons []string
	for _, move := range p.reshape.ready {
		if move.From.Report.Settings[admin.IOThreads] != "1" || move.To.Report.Settings[admin.IOThreads] != "1" {
			continue
		}
		// A smaller range is more likely to get through.
		move.Slots = move.Slots.Lowest(max(1, move.Slots.Count()>>min(tried.Attempts/2, 6)))
		moves, sources = append(moves, move), append(sources, move.From)
		reasons = append(reasons, fmt.Sprintf("%s from shard %d to %d", count(move.Slots.Count(), "slot"), move.From.Shard.Index, move.To.Shard.Index))
	}
	if len(moves) == 0 {
		p.poll("slots move once their primaries run one I/O thread")
		return
	}
	reason := "move " + some(reasons, ", ")
	if tried.Attempts > 0 {
		reason += "; last time: " + p.migrationFailure(tried)
	}
	tried.Error = ""
	p.act(Step{Action: MoveSlots{moves, p.mayEvict()}, Members: slices.Compact(sources), Reason: reason, attempts: []v1alpha1.Timer{p.another(tried)}})
}

// migrationFailure finds out why the last batch failed. Of its two ends, one usually knows the
// cause, and the other only that the connection was lost.
func (f *facts) migrationFailure(tried v1alpha1.Timer) string {
	vague := "the migration ended without moving a slot"
	for _, move := range f.reshape.moves {
		for _, m := range []*model.Member{move.From, move.To} {
			i := slices.IndexFunc(m.Migrations, func(job admin.Migration) bool { return !job.Running() })
			if i < 0 || m.Migrations[i].State == admin.MigrationSucceeded {
				continue
			}
			if m.Migrations[i].State == admin.MigrationCancelled {
				return cmp.Or(tried.Error, "the migration was cancelled")
			}
			cause, _, refers := strings.Cut(m.Migrations[i].Message, ". Check CLUSTER")
			if vague = cause; !refers {
				return cause
			}
		}
	}
	return cmp.Or(tried.Error, vague)
}
