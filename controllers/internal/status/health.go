package status

import (
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
)

// The conditions that these follow from have raised the alarm already.
var (
	stalledMisconfigured = define(v1alpha1.ConditionStalled, yes, "Misconfigured", calm)
	stalledBlocked       = define(v1alpha1.ConditionStalled, yes, "Blocked", calm)

	reconcilingCreating  = define(v1alpha1.ConditionReconciling, yes, "Creating", calm)
	reconcilingRepairing = define(v1alpha1.ConditionReconciling, yes, "Repairing", calm)
	reconcilingChanging  = define(v1alpha1.ConditionReconciling, yes, "Changing", calm)
)

// verdict is what the other conditions add up to.
type verdict struct {
	health v1alpha1.Health
	// unfinished is Stalled or Reconciling, and zero if neither holds.
	unfinished condition
}

// sumUp sets the health and the conditions of kstatus, from the rest of the status.
func sumUp(status *v1alpha1.ValkeyClusterStatus, s *model.Snapshot, decision *plan.Decision) {
	verdictOn(status, s.Cluster.Spec.Paused, decision.Step.Action == nil).withWindow(s).setIn(status, s.Now)
}

func (v verdict) setIn(status *v1alpha1.ValkeyClusterStatus, now time.Time) {
	status.Health = v.health
	// A release that does not know them would keep them for ever, so they are stored as seldom as can be.
	for _, kind := range []string{v1alpha1.ConditionReconciling, v1alpha1.ConditionStalled} {
		if kind != v.unfinished.condition {
			drop(status, kind)
		}
	}
	if v.unfinished.holds() {
		v.unfinished.setIn(status, now)
	}
}

// verdictOn counts a change that is held on purpose as finished: the cluster is as its owner declared it.
func verdictOn(status *v1alpha1.ValkeyClusterStatus, paused, idle bool) verdict {
	find := func(kind string) metav1.Condition { return *meta.FindStatusCondition(status.Conditions, kind) }
	ready, degraded, progress := find(v1alpha1.ConditionReady), find(v1alpha1.ConditionDegraded), find(v1alpha1.ConditionProgressing)
	held := paused && strings.HasSuffix(progress.Message, model.Hold{Cause: model.Paused}.String())

	var stalled, applying condition
	if progress.Reason == progressBlocked.name && !held {
		stalled = stalledBlocked.says(progress.Message)
	}
	// The last one wins, since a config that does not resolve is the cause of the others.
	for _, c := range []metav1.Condition{find(v1alpha1.ConditionACLApplied), find(v1alpha1.ConditionTLSReady), find(v1alpha1.ConditionResolved)} {
		if c.Status != yes && isAlarming(c) {
			stalled = stalledMisconfigured.says(c.Message)
		} else if c.Status != yes {
			applying = reconcilingChanging.says(c.Message)
		}
	}

	forming := status.TargetSpec != nil
	switch {
	case ready.Status != yes && !forming && stalled.holds():
		return verdict{v1alpha1.HealthUnavailable, stalled}
	case ready.Status != yes && !forming:
		return verdict{v1alpha1.HealthUnavailable, reconcilingRepairing.says(ready.Message)}
	case stalled.holds():
		return verdict{v1alpha1.HealthBlocked, stalled}
	case forming:
		return verdict{v1alpha1.HealthCreating, reconcilingCreating.says(progress.Message)}
	case degraded.Status == yes:
		return verdict{v1alpha1.HealthDegraded, reconcilingRepairing.says(degraded.Message)}
	case progress.Status == yes && (!held || !idle):
		return verdict{v1alpha1.HealthChanging, reconcilingChanging.says(progress.Message)}
	case applying.holds():
		return verdict{v1alpha1.HealthChanging, applying}
	case paused:
		return verdict{health: v1alpha1.HealthPaused}
	}
	return verdict{health: v1alpha1.HealthHealthy}
}
