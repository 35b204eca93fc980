package controllers

import (
	"context"
	"errors"
	"fmt"
	"reflect"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/owned"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/status"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// changesBackups reports whether the decision has more to record of backups than a cache may decide.
func changesBackups(look *observe.Look, decided *plan.Backups) bool {
	status := &look.Cluster.Status
	return decided.Transfer != status.Transfer || decided.Refill != status.Refill || !reflect.DeepEqual(decided.Restore, status.Restore) ||
		slices.ContainsFunc(decided.Reports, func(report plan.Report) bool { return reported(&report, look.Now) != nil })
}

// reported returns the ValkeyBackup with its new status, or nil if that is no different.
func reported(report *plan.Report, now time.Time) *v1alpha1.ValkeyBackup {
	after := *report.Request
	if after.Status = status.OfBackup(report, now); sameStatus(&report.Request.Status, &after.Status) {
		return nil
	}
	return &after
}

// sameStatus tries the quicker comparison first, which settles it when nothing has changed.
func sameStatus[T any](a, b *T) bool {
	return reflect.DeepEqual(a, b) || equality.Semantic.DeepEqual(a, b)
}

func (r *clusterReconciler) writeReports(ctx context.Context, reports []plan.Report) (err error) {
	for i := range reports {
		if after := reported(&reports[i], r.Clock.Now()); after != nil {
			err = errors.Join(err, r.Kube.PatchStatus(ctx, reports[i].Request, after))
		}
	}
	return err
}

// dropBackups ends what a cluster that is going, or is not there, has under way. It goes by the
// cache, since whatever reaches that later wakes the cluster's key again.
func (r *clusterReconciler) dropBackups(ctx context.Context, key types.NamespacedName, deleted bool) error {
	cache, moverKey := r.Kube.Cached(), render.MoverKey(r.OwnNamespace, key)
	// A cache fails only for a kind or a namespace that it does not hold, and then there is nothing to end.
	requests, _ := kube.All[*v1alpha1.ValkeyBackup](ctx, cache, key)
	pod, _ := kube.Find[*corev1.Pod](ctx, cache, moverKey)
	secret, _ := kube.Find[*corev1.Secret](ctx, cache, moverKey)

	var reports []plan.Report
	for _, request := range requests {
		report := plan.Report{Request: request, Failures: request.Status.Failures, Phase: v1alpha1.BackupFailed, Message: "its cluster was deleted"}
		// It may have been applied a moment before its cluster.
		if !deleted && request.Status.Phase != v1alpha1.BackupRunning {
			report.Phase, report.Message, report.Blocked = v1alpha1.BackupPending, fmt.Sprintf("ValkeyCluster %q does not exist", key.Name), true
		}
		if !request.Status.Phase.Final() {
			reports = append(reports, report)
		}
	}
	return errors.Join(owned.RemoveMover(ctx, r.Kube, model.Mover{Pod: pod, Secret: secret}, kube.Immediate), r.writeReports(ctx, reports))
}
