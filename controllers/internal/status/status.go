// Package status works out a cluster's status from a snapshot and a decision. It does no I/O.
package status

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
)

// mostMessage is well within what a condition may hold.
const mostMessage = 2048

// Of returns the cluster's status. upkeep is what went wrong with its supporting objects, if anything.
// Whatever has not changed is the very value that the cluster has, so the two compare equal.
func Of(s *model.Snapshot, decision *plan.Decision, upkeep string) v1alpha1.ValkeyClusterStatus {
	old := &s.Cluster.Status
	status := v1alpha1.ValkeyClusterStatus{
		ObservedGeneration: s.Cluster.Generation,
		Endpoint:           endpoint(s),
		ObservedMenu:       s.Wish.Entries,
		Members:            int32(model.Count(s.Members, (*model.Member).Present)),
		UpToDateMembers:    int32(model.Count(s.Members, func(m *model.Member) bool { return m.Present() && m.Outdated == "" })),
		LastDataLoss:       cmp.Or(decision.Step.Loss, decision.Loss, old.LastDataLoss),
		Failover:           decision.Failover,
		RotateCredentials:  decision.RotateCredentials,
		MemberTemplate:     template(s),
		Accepted: &v1alpha1.AcceptedShape{
			Shards: int32(s.ShardCount), ReplicasPerShard: int32(s.Replicas), AbandonShardAfter: metav1.Duration{Duration: s.AbandonAfter},
		},
		NextMemberSerial: s.NextSerial(),
		Conditions:       slices.Clone(old.Conditions),
	}
	setBackups(&status, s, &decision.Backups)
	if len(decision.Timers) > 0 {
		status.Timers = decision.Timers
	}
	for _, shard := range s.Shards {
		if shard.Primary.Owns() {
			status.Shards++
		}
	}

	ready, degraded, acl, tls := ready(s), degraded(s), aclState(s, decision), tlsReady(s)
	// Clients connect once they see Active, so their users must be there by then, and the primaries' names resolve.
	unready := func(m *model.Member) bool { return !m.Ready }
	unexposed := setExposed(s, &status, s.Now)
	forming := s.TargetSpec != nil && (unexposed || !ready.holds() || degraded.holds() || int(status.Shards) != s.ShardCount ||
		acl.reason == aclApplying || model.First(s.Owners, unready) != nil)
	progressing, resolved := progressing(s, decision, upkeep, forming), resolved(s)
	for _, c := range []condition{ready, degraded, progressing, resolved, acl, tls, zoneResilient(s), risky(s)} {
		c.setIn(&status, s.Now)
	}

	status.State = v1alpha1.StateActive
	if forming {
		status.State, status.TargetSpec = v1alpha1.StateCreating, s.TargetSpec
	}
	switch {
	case s.Keys.TLS.Invalid != "":
		status.State, status.Message = v1alpha1.StateInvalid, s.Keys.TLS.Invalid
	case progressing.holds():
		status.Message = progressing.message
	default:
		status.Message = cmp.Or(firstProblem(ready, resolved, acl, tls), fullMembers(s))
	}
	status.Message = clip(status.Message)
	sumUp(&status, s, decision)
	setRollout(&status, s)
	if slices.Equal(status.Conditions, old.Conditions) {
		status.Conditions = old.Conditions
	}
	if slices.Equal(status.Timers, old.Timers) {
		status.Timers = old.Timers
	}
	return status
}

// Deleting returns the status of a cluster that is being deleted.
func Deleting(cluster *v1alpha1.ValkeyCluster, now time.Time) v1alpha1.ValkeyClusterStatus {
	status := cluster.Status
	status.Message, status.ObservedGeneration, status.Conditions = "the cluster is being deleted", cluster.Generation, slices.Clone(status.Conditions)
	for _, c := range []condition{readyDeleting.says(status.Message), progressDeleting.says(status.Message)} {
		c.setIn(&status, now)
	}
	verdict{health: v1alpha1.HealthDeleting}.setIn(&status, now)
	return status
}

func (c condition) setIn(status *v1alpha1.ValkeyClusterStatus, now time.Time) {
	meta.SetStatusCondition(&status.Conditions, metav1.Condition{
		Type: c.condition, Status: c.status, Reason: c.name, Message: clip(c.message),
		ObservedGeneration: status.ObservedGeneration, LastTransitionTime: metav1.NewTime(now.Truncate(time.Second)),
	})
}

// drop takes a condition out. The status has a list of its own, so that is done in place.
func drop(status *v1alpha1.ValkeyClusterStatus, kind string) {
	status.Conditions = slices.DeleteFunc(status.Conditions, func(c metav1.Condition) bool { return c.Type == kind })
}

// fullMembers names a member that still answers the operator, but turns new clients away.
func fullMembers(s *model.Snapshot) string {
	if m := model.First(s.Members, func(m *model.Member) bool { return m.IsUp() && m.Report.Full }); m != nil {
		return m.Name + " is full: clients hold every connection that maxclients allows"
	}
	return ""
}

func template(s *model.Snapshot) *v1alpha1.MemberTemplate {
	spread := func(t *v1alpha1.MemberTemplate) v1alpha1.ZoneSpread {
		return cmp.Or(t.Placement, &v1alpha1.Placement{}).ZoneSpread
	}
	if old := s.Cluster.Status.MemberTemplate; old != nil && menu.Outdated(old, s.Worked) == "" && spread(old) == spread(s.Worked) {
		return old
	}
	return s.Worked
}

func firstProblem(conditions ...condition) string {
	for _, c := range conditions {
		if !c.holds() {
			return c.message
		}
	}
	return ""
}

func clip(message string) string {
	if len(message) <= mostMessage {
		return message
	}
	return fmt.Sprintf("%.*s…", mostMessage, message)
}
