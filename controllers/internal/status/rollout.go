package status

import (
	"cmp"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/staging"
)

var (
	menuApplied       = define(v1alpha1.ConditionMenuApplied, yes, "Applied", calm)
	menuUpdating      = define(v1alpha1.ConditionMenuApplied, no, "Updating", calm)
	menuUnresolved    = define(v1alpha1.ConditionMenuApplied, no, "ConfigUnresolved", calm)
	menuWindowInvalid = define(v1alpha1.ConditionMenuApplied, no, "WindowInvalid", alarming)

	menuWaits = map[staging.Cause]reason{
		staging.ForEarlierEdit: menuUpdating,
		staging.ForHold:        define(v1alpha1.ConditionMenuApplied, no, "Held", calm),
		staging.ForWindow:      define(v1alpha1.ConditionMenuApplied, no, "WaitingForWindow", calm),
		staging.ForTurn:        define(v1alpha1.ConditionMenuApplied, no, "WaitingForTurn", calm),
		staging.ForHalt:        define(v1alpha1.ConditionMenuApplied, no, v1alpha1.ReasonHalted, calm),
	}
)

// setRollout says where the cluster stands towards the menu, once the rest of the status is there.
// A wait is no work in progress: the cluster is as its own team declared it, and may be so for days.
func setRollout(status *v1alpha1.ValkeyClusterStatus, s *model.Snapshot) {
	terms, standing, stored := s.Wish.Terms, s.Wish.Standing, &s.Cluster.Status
	if s.Wish.Template == nil && stored.Rollout != nil {
		status.Rollout = stored.Rollout
		menuUnresolved.says("the cluster cannot use its config").setIn(status, s.Now)
		return
	}
	if standing.Record == nil {
		drop(status, v1alpha1.ConditionMenuApplied)
		return
	}
	status.Rollout = terms.Advance(standing.Record, s.Cluster, status, s.Now)

	applied := menuApplied.says("the cluster has what the menu asks for")
	if standing.Kept != nil {
		applied, status.UpToDateMembers = menuWaits[standing.Cause].says(standing.Why), 0
		status.Message = cmp.Or(status.Message, clip(standing.Why))
		if status.Health == v1alpha1.HealthHealthy {
			status.Health = v1alpha1.HealthWaiting
		}
	} else if phase := status.Rollout.Phase; phase == v1alpha1.UpdateUpdating || phase == v1alpha1.UpdateSwitching {
		applied = menuUpdating.says("the cluster is taking an edit of the menu")
	}
	if problem := windowProblem(s); problem != "" {
		applied, status.Message = menuWindowInvalid.says(problem), cmp.Or(status.Message, clip(problem))
	}
	applied.setIn(status, s.Now)
}

func windowProblem(s *model.Snapshot) string {
	if window := s.Wish.Terms.Window; window != nil {
		return window.Problem
	}
	return ""
}

// withWindow stalls a cluster whose window can never open, or its team would learn of that only when an edit is overdue.
func (v verdict) withWindow(s *model.Snapshot) verdict {
	problem := windowProblem(s)
	if problem == "" || v.unfinished.condition == v1alpha1.ConditionStalled {
		return v
	}
	if v.health != v1alpha1.HealthUnavailable {
		v.health = v1alpha1.HealthBlocked
	}
	return verdict{v.health, stalledMisconfigured.says(problem)}
}
