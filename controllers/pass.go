package controllers

import (
	"cmp"
	"context"
	"errors"
	"reflect"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/go-logr/logr"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/act"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/status"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/upkeep"
)

// outcome is a Pass, and what decides when the next one comes.
type outcome struct {
	Pass
	gone, wrote, blocked, urgent bool
	// poll is true if Valkey is worth asking again soon.
	poll, vigilant bool
	wake           time.Time
	members        int
	breather       time.Duration
}

// pass observes, plans and takes at most one action. A cheap look settles most passes; whatever
// it would change is decided again on a look that no cache can have spoiled.
func (r *clusterReconciler) pass(ctx context.Context, cluster *v1alpha1.ValkeyCluster, memo *memo) outcome {
	look, err := r.observer.Glance(ctx, cluster, &memo.observe)
	if err != nil {
		return failed(err)
	}
	decision, chores := plan.Next(look.Snapshot), upkeep.Due(look, &memo.upkeep, r.Random)
	defer func() { memo.observe.Keep(decision.Watched) }()
	memo.observe.Vigilant = decision.Vigilant
	if decision.Step.Action != nil || chores.Any() || look.Restages() || changesBackups(look, &decision.Backups) || status.MovesEndpoint(look.Snapshot) {
		depth := observe.Acting
		if _, adding := decision.Step.Action.(plan.AddMembers); adding {
			depth = observe.Placing
		}
		if look, err = r.observer.Confirm(ctx, look, &memo.observe, depth); err != nil {
			return failed(err)
		}
		decision, chores = plan.Next(look.Snapshot), upkeep.Due(look, &memo.upkeep, r.Random)
	}
	result := outcome{urgent: needsRepair(look.Snapshot), vigilant: decision.Vigilant, members: len(look.Members), breather: breather(look.Snapshot)}

	objectsErr, recordsErr := chores.Do(ctx, r.Kube, r.FanOut)
	problem := ""
	if err := withoutRaces(errors.Join(objectsErr, recordsErr)); err != nil {
		problem = firstCause(err)
		logr.FromContextOrDiscard(ctx).Error(err, "upkeep failed")
	}
	// A member's record has changed since the look, so the decision may be out of date.
	if raced(recordsErr) {
		return failed(recordsErr)
	}
	result.wrote = chores.Any() && problem == "" || changesBackups(look, &decision.Backups)

	// A backup's own status goes before its cluster's, which gives up the turn only once the outcome is safe.
	// If it cannot be written, the cluster is healed all the same.
	if err := r.writeReports(ctx, decision.Backups.Reports); err != nil {
		if decision = decision.WithoutBackups(look.Cluster); decision.Step.Action == nil {
			return failed(err)
		}
	}
	// Status goes first. It records the attempt before a crash could hide it, and since the patch
	// fails if status has changed, of two operators with one view only one goes on to act.
	if err := r.writeStatus(ctx, look, &decision, problem); err != nil {
		return failed(err)
	}
	if decision.Step.Action != nil {
		result.Pass = r.act(ctx, look, &decision, problem, memo)
		return result
	}
	result.Rule = decision.Wait.Rule
	if c := meta.FindStatusCondition(look.Cluster.Status.Conditions, v1alpha1.ConditionProgressing); c.Status == metav1.ConditionTrue {
		result.Reason = c.Message
	}
	result.poll = decision.Poll || result.Rule == "" && problem == ""
	result.wake, result.blocked = decision.Wake, decision.Wait.Blocked || problem != ""
	return result
}

func (r *clusterReconciler) act(ctx context.Context, look *observe.Look, decision *plan.Decision, problem string, memo *memo) Pass {
	step := &decision.Step
	actor := act.Actor{
		Snapshot: look.Snapshot, Kube: r.Kube, Valkey: r.Valkey, Wire: memo.observe.Tripwires.State,
		Home:   act.Home{Namespace: r.OwnNamespace, Pod: r.OwnPod, Image: r.MoverImage},
		Pacer:  act.Pacer{Uptime: r.Uptime, Sleep: r.Sleep},
		Memory: r.Memory, Stopper: r.Stopper, Disconnector: r.Disconnector, Resizer: r.Resizer, Random: r.Random, FanOut: r.FanOut,
	}
	err := actor.Do(ctx, *step)
	if short, is := errors.AsType[act.CutShort](err); is {
		*decision, err = decision.CutShort(short.Asked), nil
		// If this fails, those that were not asked only wait as if they had been.
		_ = r.writeStatus(ctx, look, decision, problem)
	}
	pass := Pass{Rule: step.Rule, Action: step.Action.Kind(), Reason: step.Reason, Members: model.Names(step.Members), Err: err}

	r.metrics.Acted(client.ObjectKeyFromObject(look.Cluster), step, err)
	r.logAction(ctx, &pass)
	if err == nil {
		r.emit(ctx, &r.events, look.Cluster, status.Notice{Reason: pass.Action, Message: step.Reason, Warning: step.Warning})
		return pass
	}
	cause := firstCause(cmp.Or(withoutRaces(err), err))
	if !step.FailedBefore(cause) {
		r.emit(ctx, &r.events, look.Cluster, status.Notice{Reason: pass.Action, Message: step.Reason + "; failed: " + cause, Warning: true})
	}
	if !lostRace(err) {
		pass.Err = errors.Join(err, r.writeStatus(ctx, look, new(decision.Failed(failureOf(err, cause))), problem))
	}
	return pass
}

// failureOf keeps the kind of an error beside its text, for the kinds that the planner acts on.
func failureOf(err error, text string) plan.Failure {
	failure := plan.Failure{Text: text}
	if taken, found := errors.AsType[model.NameTaken](err); found {
		failure.Cause, failure.Object = v1alpha1.CauseNameTaken, taken.Name
	} else if refusal, _ := errors.AsType[admin.Refusal](err); refusal.BadRule() {
		failure.Cause = v1alpha1.CauseRuleRefused
	} else if refusal.BadSetting() {
		failure.Cause = v1alpha1.CauseSettingRefused
	}
	return failure
}

// needsRepair reports whether some slots lack a primary that will last. One that is only slow to
// answer does not count, or an overloaded operator would find everything urgent.
func needsRepair(s *model.Snapshot) bool {
	failing := func(m *model.Member) bool { return m.Health == model.Lost || !m.Present() || m.Wire.Tripped() }
	return model.First(s.Owners, failing) != nil
}

// firstCause is the first of several joined errors. The log has them all.
func firstCause(err error) string {
	cause, _, _ := strings.Cut(err.Error(), "\n")
	return cause
}

// writeStatus patches status if it has changed, and leaves the new version of the cluster in the look.
func (r *clusterReconciler) writeStatus(ctx context.Context, look *observe.Look, decision *plan.Decision, problem string) error {
	before := look.Cluster
	after := *before
	after.Status = status.Of(look.Snapshot, decision, problem)
	after.Status.Survey = r.observer.Answer(ctx, look.Snapshot)
	r.metrics.Observed(client.ObjectKeyFromObject(before), look.Snapshot, &after.Status)
	if before.Status.Message == after.Status.Message && reflect.DeepEqual(&before.Status, &after.Status) {
		return nil
	}
	if err := r.Kube.PatchStatus(ctx, before, &after); err != nil {
		return err
	}
	look.Cluster = &after
	for _, notice := range status.Notices(&before.Status, &after.Status) {
		if notice.Reason == status.DataLoss {
			r.metrics.LostData(client.ObjectKeyFromObject(before))
		}
		r.emit(ctx, &r.events, &after, notice)
	}
	return nil
}
