package plan

import (
	"cmp"
	"fmt"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

const (
	// transferTimer counts the attempts at one backup, restore or refill.
	transferTimer = "transfer"
	// moverPatience is how long a mover may take to start. Its transfer holds scaling and rolls up meanwhile.
	moverPatience = 3 * time.Minute
	// A mover that has run for longestTransfer, and for what slowestTransfer takes in bytes a second, is stuck.
	longestTransfer = time.Hour
	slowestTransfer = 1 << 20
)

var (
	betweenTransfers = backoff{first: 10 * time.Second, most: 5 * time.Minute}
	betweenMovers    = backoff{first: time.Second, most: 30 * time.Second}
)

// Backups is what a decision has to record of backups, before its action is taken.
type Backups struct {
	// These go into the cluster's status.
	Last        *v1alpha1.StoredBackup
	ScheduledTo *metav1.Time
	Restore     *v1alpha1.RestoreStatus
	Refill      *v1alpha1.Refill
	Transfer    *v1alpha1.Transfer
	// Problem is why the cluster's spec.backup does not work, if it does not.
	Problem BackupProblem
	// Reports are what has become of the unfinished ValkeyBackups. They are written before the cluster's status.
	Reports []Report
}

// carryBackupsOver starts from what status has, for the rules to change.
func (p *planner) carryBackupsOver() {
	status := &p.Cluster.Status
	p.decision.Backups = Backups{
		Last: status.LastBackup, ScheduledTo: status.LastScheduleTime, Restore: status.Restore, Refill: status.Refill, Transfer: status.Transfer,
	}
	p.budget.transfer = status.Transfer
	if status.Transfer != nil && p.Backups.Unreadable != "" {
		p.keep(transferTimer)
		// With no way to see it end, it must not hold planned changes for ever.
		if p.lasted("transfer-unseen", "", moverPatience) {
			p.endTransfer()
		}
	}
}

// layout is a digest of who owns which slots. If it changes, a mover may have read or written a
// copy that no longer counts, so its transfer starts over.
func (f *facts) layout() string {
	parts := make([]string, 0, 2*len(f.Owners))
	for _, m := range f.Owners {
		parts = append(parts, string(m.ID), m.Slots.String())
	}
	return fingerprint(parts...)
}

// awaitsSync is true of a member that a mover could keep waiting: a server forks for one reader at a time.
func (f *facts) awaitsSync(m *model.Member) bool {
	return m.IsUp() && holdsPlace(m) && !m.Synced() && m.Shard.Primary.Owns()
}

// transferObstacle says why no transfer may have the turn now. A shard that is short of a member
// which cannot start is none, since a backup is then needed most.
func (f *facts) transferObstacle() *pause {
	if veto := f.budget.veto(transfer); veto.cause != noVeto {
		return byNews.because("%s", veto)
	}
	if m := model.First(f.Members, func(m *model.Member) bool { return f.awaitsSync(m) || hopeful(m) && !m.Troubled() }); m != nil {
		return byNews.because("%s has to sync first", m.Name)
	}
	for _, r := range f.rosters {
		if f.slotsMove(r.Shard) {
			return f.untilEcho(byNews.because("slots are being migrated"))
		}
		if f.handingOver(r.Shard) {
			return byNews.because("shard %d is being handed over", r.Index)
		}
	}
	if f.Backups.Mover.Stale(nil) {
		return byNews.because("the last mover has yet to go")
	}
	return nil
}

// beginTransfer gives a transfer the turn, which keeps the rules below from starting a migration or a roll.
func (p *planner) beginTransfer(t v1alpha1.Transfer) {
	t.Since, t.Layout = p.stamp(), p.layout()
	p.decision.Backups.Transfer, p.budget.transfer = &t, &t
}

func (p *planner) endTransfer() { p.decision.Backups.Transfer, p.budget.transfer = nil, nil }

func (p *planner) transferOf(kind v1alpha1.TransferKind) *v1alpha1.Transfer {
	if t := p.decision.Backups.Transfer; t != nil && t.Kind == kind {
		return t
	}
	return nil
}

// ending is how an attempt at a transfer stands.
type ending int

const (
	goesOn ending = iota
	// interrupted is through no fault of its own, and is tried again at no cost.
	interrupted
	failed
	succeeded
)

// runMover starts the mover of the transfer that has the turn, and says how it stands. Unless it
// goes on, the turn is given up.
func (p *planner) runMover(store *v1alpha1.ValkeyBackupStore) (end ending, detail string) {
	if end, detail = p.watchMover(); end == goesOn && p.Backups.Mover.Phase == model.MoverAbsent {
		detail = p.startMover(store)
	}
	if end == goesOn && p.Backups.Mover.Phase < model.MoverRunning && p.lasted("mover-start", render.TransferID(p.budget.transfer), moverPatience) {
		end, detail = failed, "its mover did not start: "+detail
	}
	if end != goesOn {
		p.endTransfer()
	}
	return end, detail
}

func (p *planner) watchMover() (ending, string) {
	t, mover := p.budget.transfer, &p.Backups.Mover
	switch {
	case p.layout() != t.Layout:
		return interrupted, "a primary has changed, or slots have moved"
	case mover.Stale(t) || mover.Phase == model.MoverOusted:
		return interrupted, "its mover's pod was deleted"
	// What a mover has written may have died with its primary since.
	case mover.Phase == model.MoverSucceeded && (t.Kind == v1alpha1.TransferBackup || model.Count(p.Owners, (*model.Member).IsUp) == len(p.Owners)):
		return succeeded, ""
	// The mover may have failed for it, and is not to blame.
	case model.First(p.Owners, func(m *model.Member) bool { return m.Health >= model.Lost }) != nil:
		return interrupted, "a primary has failed"
	case mover.Phase == model.MoverSucceeded:
		return goesOn, "its mover has finished, but a primary does not answer"
	case mover.Phase == model.MoverFailed:
		return failed, mover.Trouble
	case mover.Phase == model.MoverStarting:
		return goesOn, cmp.Or(mover.Trouble, "its mover is starting")
	}
	var bytes int64
	for _, m := range p.Owners {
		bytes += m.Report.Memory.Data
	}
	if p.lasted("mover-run", render.TransferID(t), longestTransfer+time.Duration(bytes/slowestTransfer)*time.Second) {
		return failed, "its mover is stuck"
	}
	return goesOn, "its mover is running"
}

func (p *planner) startMover(store *v1alpha1.ValkeyBackupStore) (detail string) {
	t := p.budget.transfer
	members := model.Where(p.Members, func(m *model.Member) bool { return m.IsUp() && (m.Owns() || m.Present() && m.Synced()) })
	if !p.Keys.Admits(t.Kind) || len(members) == 0 || model.First(members, func(m *model.Member) bool { return !p.HoldsACL(m) }) != nil {
		p.wakeAt(p.Now.Add(fileDelay))
		return "the members have yet to load the mover's user"
	}
	tried := p.resume("start-mover", render.TransferID(t))
	if p.due(tried, betweenMovers) {
		p.act(Step{
			Action: StartMover{t, store}, Members: members, attempts: []v1alpha1.Timer{p.another(tried)},
			Reason: fmt.Sprintf("the %s begins, at %s in ValkeyBackupStore %s", strings.ToLower(string(t.Kind)), t.Path, t.StoreRef),
		})
	}
	return cmp.Or(tried.Error, "its mover is starting")
}

// countFailure holds the next attempt back, and keeps why this one failed.
func (p *planner) countFailure(tried v1alpha1.Timer, why string) v1alpha1.Timer {
	tried = p.another(tried)
	tried.Error = why
	p.kept = append(p.kept, tried)
	return tried
}

// stopMover removes a mover whose transfer has ended, or been given up.
func (p *planner) stopMover() {
	mover := &p.Backups.Mover
	if !mover.Stale(p.Cluster.Status.Transfer) {
		return
	}
	grace := kube.Graceful
	if mover.Pod != nil && mover.Pod.DeletionTimestamp != nil && mover.Secret == nil {
		// Its Node may be dead. What it could still do is harmless: it only merges, or writes a folder of its own.
		if !p.lasted(p.rule+"/grace", string(mover.Pod.UID), 2*render.MoverGrace) {
			return
		}
		grace = kube.Immediate
	}
	if tried := p.resume(p.rule, ""); p.due(tried, betweenMovers) {
		p.act(Step{Action: StopMover{grace}, attempts: []v1alpha1.Timer{p.another(tried)}, Reason: "the mover is no longer needed"})
	} else if mover.Secret != nil {
		p.wait("the mover is no longer needed, and its Secret has yet to be deleted")
	}
}

// WithoutBackups returns the decision as it stands if its reports could not be written: the turn stays
// with whoever has it, and an action that depends on the change is dropped.
func (d Decision) WithoutBackups(cluster *v1alpha1.ValkeyCluster) Decision {
	d.Backups.Transfer, d.Backups.Last, d.Backups.Reports = cluster.Status.Transfer, cluster.Status.LastBackup, nil
	if _, starts := d.Step.Action.(StartMover); starts {
		d.Step = Step{}
	}
	return d
}
