package model

import "github.com/valkeyoperator/valkey-operator/api/v1alpha1"

// Keys of the timers that more than the planner reads.
const (
	// DisputeTimer is when members began to disagree on who owns some slots.
	DisputeTimer = "dispute"
	// SyncTimers starts the keys of those that count a shard's failed full syncs.
	SyncTimers = "full-sync"
)

// Brief is what earlier decisions have left for the observer to know.
type Brief struct {
	// Migrating is true while slots may be on the move.
	Migrating bool
	// Unborn says why a member has no pod yet.
	Unborn func(member string) Trouble
}

// FindTimer returns the cluster's timer with this key, or nil.
func FindTimer(cluster *v1alpha1.ValkeyCluster, key string) *v1alpha1.Timer {
	for i := range cluster.Status.Timers {
		if timer := &cluster.Status.Timers[i]; timer.Key == key {
			return timer
		}
	}
	return nil
}
