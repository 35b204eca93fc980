package controllers

import (
	"context"
	"errors"
	"reflect"
	"sync"
	"sync/atomic"
	"time"

	"github.com/go-logr/logr"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/metrics"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/status"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/upkeep"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// passTimeout bounds how old a decision can be when it is acted on.
const passTimeout = 30 * time.Second

// NewClusterReconciler returns the reconciler of ValkeyClusters. A new one carries on where another stopped.
func NewClusterReconciler(ports Ports) reconcile.Reconciler { return newClusterReconciler(ports) }

type clusterReconciler struct {
	Ports
	observer observe.Observer
	metrics  metrics.Fleet
	// memos maps a cluster's key to its *memo. The work queue runs one pass a cluster at a time.
	memos  sync.Map
	events atomic.Uint32
}

// memo saves work, paces polling and keeps the watch. Losing it only makes the operator wait longer.
type memo struct {
	observe observe.Memo
	upkeep  upkeep.Memo
	pace    pace
	// breathesUntil is by Uptime.
	breathesUntil time.Duration
}

func newClusterReconciler(ports Ports) *clusterReconciler {
	ports = ports.withDefaults()
	return &clusterReconciler{Ports: ports, observer: observe.Observer{
		Kube: ports.Kube, Valkey: ports.Valkey, Memory: ports.Memory, Settings: ports.Settings, Now: ports.Clock.Now, Uptime: ports.Uptime,
		FanOut: ports.FanOut, DefaultSpread: ports.DefaultZoneSpread, Brief: plan.Brief,
		OwnNamespace: ports.OwnNamespace, Describe: ports.describe,
		Lookout: ports.Lookout, Wake: ports.Wake,
	}}
}

// Reconcile turns errors into requeues of its own, since the work queue's back-off grows far too long for repairs.
func (r *clusterReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	if !r.watches(request.Namespace) {
		return reconcile.Result{}, nil
	}
	ctx, cancel := r.WithTimeout(ctx, passTimeout)
	defer cancel()
	key := request.NamespacedName
	stored, known := r.memos.Load(key)
	if !known {
		stored, _ = r.memos.LoadOrStore(key, &memo{})
	}
	memo := stored.(*memo)

	if left := r.breathLeft(ctx, key, memo); left > 0 {
		return reconcile.Result{RequeueAfter: r.Clock.Wall(left), Priority: new(routinePriority)}, nil
	}
	result := r.reconcile(ctx, key, memo)
	result.Cluster, memo.breathesUntil = key, r.Uptime()+result.breather
	if err := withoutRaces(result.Err); err != nil && result.Action == "" {
		logr.FromContextOrDiscard(ctx).Error(err, "pass failed")
	}
	r.OnPass(result.Pass)
	if result.gone {
		memo.observe.Tripwires.Remove()
		r.memos.Delete(key)
		r.metrics.Forget(key)
		return reconcile.Result{}, nil
	}
	next := reconcile.Result{RequeueAfter: r.Clock.Wall(memo.pace.next(r.Clock.Now(), &result)), Priority: new(routinePriority)}
	if result.urgent {
		next.Priority = new(repairPriority)
	}
	return next, nil
}

func (r *clusterReconciler) reconcile(ctx context.Context, key types.NamespacedName, memo *memo) outcome {
	cluster, err := kube.Find[*v1alpha1.ValkeyCluster](ctx, r.Kube.Cached(), key)
	if err == nil && (cluster == nil || cluster.DeletionTimestamp != nil) {
		cluster, err = kube.Find[*v1alpha1.ValkeyCluster](ctx, r.Kube.Live(), key)
	}
	switch {
	case err != nil:
		return failed(err)
	case cluster == nil:
		return ended(errors.Join(upkeep.ReleaseUnowned(ctx, r.Kube, key, ""), r.dropBackups(ctx, key, false)))
	case observe.Ending(cluster):
		return r.tearDown(ctx, cluster)
	}
	if cluster, err = r.stopCascade(ctx, cluster); err != nil {
		return failed(err)
	}

	if !controllerutil.ContainsFinalizer(cluster, v1alpha1.FinalizerCluster) {
		guarded := cluster.DeepCopy()
		controllerutil.AddFinalizer(guarded, v1alpha1.FinalizerCluster)
		if err := r.Kube.Patch(ctx, cluster, guarded); err != nil {
			return failed(err)
		}
		cluster = guarded
	}
	result := r.orRescue(ctx, r.pass(ctx, cluster, memo), cluster, memo)
	if errors.Is(result.Err, observe.ErrGone) {
		return outcome{wrote: true}
	}
	return result
}

func (r *clusterReconciler) tearDown(ctx context.Context, cluster *v1alpha1.ValkeyCluster) outcome {
	after := *cluster
	after.Status = status.Deleting(cluster, r.Clock.Now())
	// The deletion does not wait for this.
	if !reflect.DeepEqual(&cluster.Status, &after.Status) && r.Kube.PatchStatus(ctx, cluster, &after) == nil {
		cluster = &after
	}
	result := ended(errors.Join(r.dropBackups(ctx, client.ObjectKeyFromObject(cluster), true), upkeep.TearDown(ctx, r.Kube, r.FanOut, cluster)))
	if controllerutil.ContainsFinalizer(cluster, v1alpha1.FinalizerCluster) {
		result.Action, result.Reason = tearDown, "the cluster is being deleted"
		r.logAction(ctx, &result.Pass)
	}
	return result
}

func failed(err error) outcome { return outcome{Pass: Pass{Err: err}} }
func ended(err error) outcome  { return outcome{Pass: Pass{Err: err}, gone: err == nil} }
