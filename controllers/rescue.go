package controllers

import (
	"context"
	"errors"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/act"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// orRescue follows a pass that Kubernetes has failed with one that does without it, if a primary seems to have ended.
func (r *clusterReconciler) orRescue(ctx context.Context, result outcome, cluster *v1alpha1.ValkeyCluster, memo *memo) outcome {
	if result.Action != "" || result.Err == nil || raced(result.Err) || errors.Is(result.Err, observe.ErrGone) || !memo.observe.Tripwires.Closed() {
		return result
	}
	result.urgent = true
	if ctx.Err() != nil {
		return result
	}
	if pass := r.rescue(ctx, cluster, memo); pass.Action != "" {
		result.Pass = pass
	}
	return result
}

// rescue writes nothing to Kubernetes, so only the log and the metrics tell of its action.
func (r *clusterReconciler) rescue(ctx context.Context, cluster *v1alpha1.ValkeyCluster, memo *memo) Pass {
	snapshot, err := r.observer.Blind(ctx, cluster, &memo.observe)
	if err != nil {
		return Pass{Err: err}
	}
	step := plan.Rescue(snapshot)
	if step.Action == nil {
		return Pass{}
	}
	actor := act.Actor{Snapshot: snapshot, Valkey: r.Valkey, Wire: memo.observe.Tripwires.State, FanOut: r.FanOut, Pacer: act.Pacer{Uptime: r.Uptime, Sleep: r.Sleep}}
	pass := Pass{
		Rule: step.Rule, Action: step.Action.Kind(), Members: model.Names(step.Members),
		Reason: step.Reason + "; the API server does not answer, so there is no other record of this",
		Err:    actor.Do(ctx, step),
	}
	r.metrics.Acted(client.ObjectKeyFromObject(cluster), &step, pass.Err)
	r.logAction(ctx, &pass)
	return pass
}

// withoutLease stands in for Reconcile while the operator cannot renew its Lease.
func (r *clusterReconciler) withoutLease(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if !r.wiresOf(request.NamespacedName).Closed() {
		// The short wait is for the Lease, whose return wakes nobody.
		return reconcile.Result{RequeueAfter: r.Clock.Wall(waitingPoll)}, nil
	}
	r.onlyRescue(ctx, request.NamespacedName)
	return reconcile.Result{RequeueAfter: r.Clock.Wall(quickestPoll), Priority: new(repairPriority)}, nil
}

// onlyRescue is a pass that leaves the API server alone. It reports whether it has promoted a replica.
func (r *clusterReconciler) onlyRescue(ctx context.Context, key types.NamespacedName) bool {
	ctx, cancel := r.WithTimeout(ctx, passTimeout)
	defer cancel()
	stored, known := r.memos.Load(key)
	cluster, _ := kube.Find[*v1alpha1.ValkeyCluster](ctx, r.Kube.Cached(), key)
	if !known || cluster == nil || observe.Ending(cluster) {
		return false
	}
	pass := r.rescue(ctx, cluster, stored.(*memo))
	pass.Cluster = key
	r.OnPass(pass)
	return pass.Action != "" && pass.Err == nil
}

// wiresOf may be called only between the cluster's passes.
func (r *clusterReconciler) wiresOf(key types.NamespacedName) observe.Tripwires {
	if stored, known := r.memos.Load(key); known {
		return stored.(*memo).observe.Tripwires
	}
	return nil
}
