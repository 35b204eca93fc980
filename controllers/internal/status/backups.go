package status

import (
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
)

var (
	backupsCompleted       = define(v1alpha1.ConditionBackedUp, yes, "Completed", calm)
	backupsNoneYet         = define(v1alpha1.ConditionBackedUp, no, "NoBackupYet", calm)
	backupsFailed          = define(v1alpha1.ConditionBackedUp, no, "BackupFailed", alarming)
	backupsStoreUnusable   = define(v1alpha1.ConditionBackedUp, no, "StoreUnusable", alarming)
	backupsScheduleInvalid = define(v1alpha1.ConditionBackedUp, no, "ScheduleInvalid", alarming)

	readyRestoring = define(v1alpha1.ConditionReady, no, "Restoring", calm)
)

// The reasons of the notices that a transfer has ended well.
const (
	backupCompleted = "BackupCompleted"
	restored        = "Restored"
	refilled        = "Refilled"
)

// setBackups leaves a cluster that has nothing to do with backups without the condition.
func setBackups(status *v1alpha1.ValkeyClusterStatus, s *model.Snapshot, decided *plan.Backups) {
	status.LastBackup, status.LastScheduleTime = decided.Last, decided.ScheduledTo
	status.Restore, status.Refill, status.Transfer = decided.Restore, decided.Refill, decided.Transfer
	switch failure := lastFailure(s, decided); {
	// A read that failed once must not raise an alarm, nor end one.
	case s.Backups.Unreadable != "" && meta.FindStatusCondition(status.Conditions, v1alpha1.ConditionBackedUp) != nil:
	case decided.Problem.Cause == plan.StoreUnusable:
		backupsStoreUnusable.says(decided.Problem.Detail).setIn(status, s.Now)
	case decided.Problem.Cause == plan.ScheduleInvalid:
		backupsScheduleInvalid.says(decided.Problem.Detail).setIn(status, s.Now)
	case failure != "":
		backupsFailed.says(failure).setIn(status, s.Now)
	case decided.Last != nil:
		backupsCompleted.says(describeBackup(decided.Last)).setIn(status, s.Now)
	case s.Cluster.Spec.Backup != nil:
		backupsNoneYet.says("no backup has been completed yet").setIn(status, s.Now)
	default:
		drop(status, v1alpha1.ConditionBackedUp)
	}
}

func describeBackup(last *v1alpha1.StoredBackup) string {
	return fmt.Sprintf("ValkeyBackup %s holds %d keys as of %s", last.Name, last.Keys, last.Time.UTC().Format(time.RFC3339))
}

// lastFailure describes the newest backup that has failed since the last good one began, if any has.
func lastFailure(s *model.Snapshot, decided *plan.Backups) string {
	since := s.Cluster.CreationTimestamp
	if decided.Last != nil {
		since = decided.Last.Time
	}
	for _, request := range slices.Backward(s.Backups.Requests) {
		if end := request.Status.FinishedAt; request.Status.Phase == v1alpha1.BackupFailed && since.Before(end) {
			return "ValkeyBackup " + request.Name + ": " + request.Status.Message
		}
	}
	return ""
}

func backupNotices(before, after *v1alpha1.ValkeyClusterStatus) (notices []Notice) {
	if last := after.LastBackup; last != nil && (before.LastBackup == nil || before.LastBackup.Path != last.Path) {
		notices = append(notices, Notice{Reason: backupCompleted, Message: describeBackup(last)})
	}
	if was, is := before.Restore, after.Restore; was != nil && was.FinishedAt == nil && is != nil && is.FinishedAt != nil {
		notices = append(notices, Notice{Reason: restored, Message: fmt.Sprintf("the cluster holds %d keys from %s", is.Keys, is.Path)})
	}
	if loss := after.LastDataLoss; loss != before.LastDataLoss && loss != nil && loss.RefilledAsOf != nil {
		notices = append(notices, Notice{Reason: refilled, Message: fmt.Sprintf(
			"slots %s are refilled as of %s; keys that were deleted since then are back", loss.Slots, loss.RefilledAsOf.UTC().Format(time.RFC3339))})
	}
	return notices
}

// OfBackup returns a ValkeyBackup's status. If nothing has changed, it equals the stored one.
func OfBackup(report *plan.Report, now time.Time) v1alpha1.ValkeyBackupStatus {
	request, stamp := report.Request, metav1.NewTime(now.Truncate(time.Second))
	status := v1alpha1.ValkeyBackupStatus{
		ObservedGeneration: request.Generation, Phase: report.Phase, Message: clip(report.Message), Failures: report.Failures,
		Keys: report.Keys, Bytes: report.Bytes, StartedAt: request.Status.StartedAt, Conditions: request.Status.Conditions,
	}
	if t := report.Transfer; t != nil {
		status.StoreRef, status.Path, status.StartedAt = t.StoreRef, t.Path, new(metav1.NewTime(t.Since.Truncate(time.Second)))
	}
	if report.Phase.Final() {
		status.FinishedAt = &stamp
	}
	unfinished := v1alpha1.ConditionReconciling
	if report.Blocked || report.Phase == v1alpha1.BackupFailed {
		unfinished = v1alpha1.ConditionStalled
	}
	if report.Phase == v1alpha1.BackupCompleted {
		unfinished = ""
	}
	status.Conditions = readiness(status.Conditions, unfinished, metav1.Condition{
		Reason: string(report.Phase), Message: status.Message, ObservedGeneration: request.Generation, LastTransitionTime: stamp,
	})
	return status
}

// OfStore returns a store's status after a probe, which passed if reason is empty.
func OfStore(store *v1alpha1.ValkeyBackupStore, reason, message string, now time.Time) v1alpha1.ValkeyBackupStoreStatus {
	unfinished := v1alpha1.ConditionStalled
	if reason == "" {
		unfinished, reason, message = "", "Works", "an object was written, read and deleted"
	}
	conditions := readiness(store.Status.Conditions, unfinished, metav1.Condition{
		Reason: reason, Message: clip(message), ObservedGeneration: store.Generation, LastTransitionTime: metav1.NewTime(now.Truncate(time.Second)),
	})
	return v1alpha1.ValkeyBackupStoreStatus{ObservedGeneration: store.Generation, Conditions: conditions, Clusters: store.Status.Clusters}
}

// readiness sets Ready, which is true unless unfinished names the one of Reconciling and Stalled that is.
func readiness(stored []metav1.Condition, unfinished string, words metav1.Condition) []metav1.Condition {
	conditions := slices.DeleteFunc(slices.Clone(stored), func(c metav1.Condition) bool { return c.Type != v1alpha1.ConditionReady && c.Type != unfinished })
	set := func(kind string, status metav1.ConditionStatus) {
		words.Type, words.Status = kind, status
		meta.SetStatusCondition(&conditions, words)
	}
	if unfinished == "" {
		set(v1alpha1.ConditionReady, yes)
	} else {
		set(v1alpha1.ConditionReady, no)
		set(unfinished, yes)
	}
	return conditions
}
