// Package staging decides when each cluster takes an edit of the menu. It does no I/O.
//
// A cluster that has an edit to take keeps the template that last worked, and queues, in its own
// status. The config whose rollout applies gives out turns, in its status. Each writes only its own
// object, under its resource version, so operators that share a menu need no other lock. A turn
// names the moment at which its cluster queued: once that has left the queue, the turn is void,
// however stale the cache in which it lives on.
package staging

import (
	"cmp"
	"fmt"
	"reflect"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
)

// Terms are those on which a cluster takes edits of the menu. With neither a rollout nor a window, it does at once.
type Terms struct {
	Rollout *menu.Rollout
	Window  *Window
	// Revision is what the menu asks for now.
	Revision string
}

// NewTerms returns the terms of a cluster whose config has resolved.
func NewTerms(profile *menu.Profile, cluster *v1.ValkeyCluster) Terms {
	terms := Terms{Rollout: profile.Rollout, Window: NewWindow(cluster.Spec.MaintenanceWindow)}
	if terms.Apply() {
		terms.Revision = profile.Revision()
	}
	return terms
}

// Apply reports whether there is anything to wait for.
func (t Terms) Apply() bool { return t.Rollout != nil || t.Window != nil }

// Member is one that counts towards its shard's size.
type Member struct {
	Template *v1.MemberTemplate
	// Active is true once it has synced.
	Active bool
	// Unsure is true while a live change of it may be half done.
	Unsure bool
}

// Situation is what a cluster's decision depends on.
type Situation struct {
	Terms
	Now     time.Time
	Cluster *v1.ValkeyCluster
	// Wished is the template that the spec and the menu ask for.
	Wished *v1.MemberTemplate
	// Members are in order of age.
	Members []Member
	// Hold says why planned changes must wait, if they must.
	Hold string
	// Live is true if the edit can be set on the running members. That is no roll, and needs no window.
	Live bool
}

// closed says why the cluster's window keeps it from starting now, or returns "".
func (s *Situation) closed() string {
	if s.Live {
		return ""
	}
	return s.Window.Closed(s.Now)
}

// Cause is a kind of wait.
type Cause int

// The causes.
const (
	NoWait Cause = iota
	ForEarlierEdit
	ForHold
	ForWindow
	ForTurn
	ForHalt
)

// Standing is where a cluster stands towards the menu.
type Standing struct {
	// Record is for its status. It is the stored one if nothing has changed, and nil if no terms apply.
	Record *v1.ClusterRollout
	// Kept is the template to build from while it waits, and nil if it does not. Why says for what.
	Kept  *v1.MemberTemplate
	Cause Cause
	Why   string
}

// Decide says whether the cluster works towards the menu as it is now.
func Decide(s Situation) Standing {
	stored := s.Cluster.Status.Rollout
	d := decision{Situation: s, old: *cmp.Or(stored, &v1.ClusterRollout{}), base: s.base()}
	standing := d.decide()
	standing.Record = orStored(standing.Record, stored)
	return standing
}

func orStored(record, stored *v1.ClusterRollout) *v1.ClusterRollout {
	if reflect.DeepEqual(record, stored) || equality.Semantic.DeepEqual(record, stored) {
		return stored
	}
	return record
}

// base is the template that the cluster has, or nil if no member has worked yet.
func (s *Situation) base() *v1.MemberTemplate {
	if worked := s.Cluster.Status.MemberTemplate; worked != nil {
		return worked
	}
	for _, m := range slices.Backward(s.Members) {
		if m.Active {
			return m.Template
		}
	}
	return nil
}

type decision struct {
	Situation
	// old is empty if status has no record: the terms are new, or status was lost.
	old  v1.ClusterRollout
	base *v1.MemberTemplate
}

func (d *decision) decide() Standing {
	if d.base == nil {
		return Standing{Record: &v1.ClusterRollout{Config: d.Cluster.Spec.ConfigRef, Revision: d.Revision, Phase: v1.UpdateUpdated}}
	}
	if d.switches() {
		return Standing{Record: &v1.ClusterRollout{Config: d.Cluster.Spec.ConfigRef, Revision: d.Revision, Phase: v1.UpdateSwitching}}
	}
	edit := menu.Edited(d.base, d.Wished)
	underWay := d.old.Phase == v1.UpdateUpdating && d.old.Revision == d.Revision
	// Without a record, the members show whether a roll has begun.
	hasPlace := d.old.Phase == v1.UpdateUpdating || d.old.Phase == v1.UpdateFinishing || d.old.Phase == ""
	midway := hasPlace && slices.ContainsFunc(d.Members, func(m Member) bool { return m.Active && (m.Unsure || menu.Edited(m.Template, d.base) != "") })
	begun := hasPlace && slices.ContainsFunc(d.Members, func(m Member) bool { return menu.Edited(m.Template, d.Wished) == "" })
	switch {
	// A successor that fails is discarded, so the members alone do not show that a roll has begun.
	case underWay && (d.old.Begun || edit == "" || begun):
		d.old.Begun = true
		return Standing{Record: &d.old}
	case underWay && d.closed() == "":
		return Standing{Record: &d.old}
	case edit == "" && !midway:
		return Standing{Record: d.arrived()}
	// An undo need not wait for the end of what it undoes, nor a remedy for a roll that is stuck halfway.
	case edit == "" || begun || midway && troubleOf(&d.Cluster.Status, d.Now).lasts(d.Now):
		record := d.taking(d.old.Round)
		record.Begun = true
		return Standing{Record: record}
	case midway:
		return d.waiting(v1.UpdateFinishing, ForEarlierEdit, edit, "an earlier edit is carried out first")
	case d.Hold != "":
		return d.waiting(v1.UpdateHeld, ForHold, edit, d.Hold)
	}
	if closed := d.closed(); closed != "" {
		return d.waiting(v1.UpdateHeld, ForWindow, edit, closed)
	}
	if d.Rollout == nil {
		return Standing{Record: d.taking(0)}
	}
	return d.queue(edit)
}

// switches reports whether the cluster is on its way to another config, which is its own team's edit.
func (d *decision) switches() bool {
	had := d.old.Config
	if seen := d.Cluster.Status.ObservedMenu; had == "" && len(seen) > 0 {
		had = seen[0].Name
	}
	return d.old.Phase == v1.UpdateSwitching || had != "" && had != d.Cluster.Spec.ConfigRef
}

func (d *decision) record(phase v1.UpdatePhase) *v1.ClusterRollout {
	return &v1.ClusterRollout{Config: d.Cluster.Spec.ConfigRef, Revision: d.Revision, Phase: phase, Round: d.old.Round, Previous: d.old.Previous}
}

// arrived is the record of a cluster that has what the menu asks for, without a roll.
func (d *decision) arrived() *v1.ClusterRollout {
	record := d.record(v1.UpdateUpdated)
	switch {
	case d.old.Phase == v1.UpdateUpdated:
	case d.old.Phase == v1.UpdateSoaking:
		record.Phase, record.Since = v1.UpdateSoaking, d.old.Since
	// The edit that it has may not have soaked yet: another came and went, or status was lost.
	case d.old.Round != 0 || d.Cluster.Status.State == "":
		record.Phase = v1.UpdateSoaking
	}
	return record
}

func (d *decision) taking(round int64) *v1.ClusterRollout {
	record := d.record(v1.UpdateUpdating)
	record.Round, record.Previous = round, menu.Revision(d.base)
	// Or the undo of an undo would skip the waves.
	if d.old.Previous == d.Revision && d.old.Round == round || record.Previous == d.Revision {
		record.Previous = ""
	}
	return record
}

func (d *decision) waiting(phase v1.UpdatePhase, cause Cause, edit, why string) Standing {
	return Standing{
		Record: d.record(phase), Kept: menu.WithOwnChoices(d.base, d.Wished, d.Cluster.Spec.TLS),
		Cause: cause, Why: fmt.Sprintf("an edit of the menu (%s) waits: %s", edit, why),
	}
}

func (d *decision) queue(edit string) Standing {
	fleet := cmp.Or(d.Rollout.Config.Status.Rollout, &v1.RolloutStatus{})
	since := stamp(d.Now)
	if d.old.Phase == v1.UpdateQueued && d.old.Revision == d.Revision && d.old.Since != nil {
		since = d.old.Since
		if fleet.HaltedBy == "" && slices.ContainsFunc(fleet.Turns, func(turn v1.Turn) bool { return holds(d.Cluster, turn) }) {
			return Standing{Record: d.taking(fleet.Round)}
		}
	}
	// The words leave out the counts, or each step of a roll-out would write to every cluster.
	cause, wave := ForTurn, d.Rollout.WaveOf(d.Cluster)
	why := fmt.Sprintf("it is queued in wave %d of the roll-out of ValkeyConfig %q", wave, d.Rollout.Config.Name)
	if fleet.HaltedBy != "" {
		cause, why = ForHalt, fmt.Sprintf("the roll-out of ValkeyConfig %q is halted by %s", d.Rollout.Config.Name, fleet.HaltedBy)
	} else if fleet.Wave > 0 && int(fleet.Wave) < wave {
		why += fmt.Sprintf(", which is at wave %d", fleet.Wave)
	}
	standing := d.waiting(v1.UpdateQueued, cause, edit, why)
	standing.Record.Since = since
	return standing
}

// holds reports whether the turn is the cluster's, and not void.
func holds(cluster *v1.ValkeyCluster, turn v1.Turn) bool {
	record := cluster.Status.Rollout
	return turn.Namespace == cluster.Namespace && turn.Name == cluster.Name &&
		record != nil && record.Phase == v1.UpdateQueued && record.Revision == turn.Revision && turn.Queued.Equal(record.Since)
}

func stamp(now time.Time) *metav1.MicroTime {
	return new(metav1.NewMicroTime(now.Truncate(time.Microsecond)))
}

// Advance returns the record for a cluster's new status, whose health and counts are already set.
func (t Terms) Advance(record *v1.ClusterRollout, cluster *v1.ValkeyCluster, status *v1.ValkeyClusterStatus, now time.Time) *v1.ClusterRollout {
	next, upToDate := *record, status.UpToDateMembers == status.Members
	switch {
	case next.Phase == v1.UpdateSwitching && upToDate:
		next.Phase = v1.UpdateUpdated
	case next.Phase == v1.UpdateUpdating && upToDate && (status.Health == v1.HealthHealthy || status.Health == v1.HealthPaused):
		next.Phase, next.Begun = v1.UpdateSoaking, false
	}
	if next.Phase == v1.UpdateSoaking {
		switch {
		case t.Rollout == nil || t.Rollout.Soak == 0 || t.Rollout.WaveOf(cluster) == t.Rollout.LastWave():
			next.Phase, next.Since = v1.UpdateUpdated, nil
		case troubleOf(status, now).exists():
			next.Since = nil
		case next.Since == nil || next.Since.After(now):
			next.Since = stamp(now)
		case now.Sub(next.Since.Time) >= t.Rollout.Soak:
			next.Phase, next.Since = v1.UpdateUpdated, nil
		}
	}
	return orStored(&next, cluster.Status.Rollout)
}
