package model

import "github.com/valkeyoperator/valkey-operator/api/v1alpha1"

// Keys of the timers that more than the planner reads.
const (
	// StartPodsTimer keeps why pods could not be created.
	StartPodsTimer = "start-pods"
	// MigrationTimer exists while slots may be on the move.
	MigrationTimer = "move-slots"
	// DisputeTimer is when members began to disagree on who owns some slots.
	DisputeTimer = "dispute"
	// SyncTimers starts the keys of those that count a shard's failed full syncs.
	SyncTimers = "full-sync"
)

// NotOurs ends the message about an object that has one of the cluster's names, but another owner.
const NotOurs = "belongs to something else, and is left alone"

// FindTimer returns the cluster's timer with this key, or nil.
func FindTimer(cluster *v1alpha1.ValkeyCluster, key string) *v1alpha1.Timer {
	for i := range cluster.Status.Timers {
		if timer := &cluster.Status.Timers[i]; timer.Key == key {
			return timer
		}
	}
	return nil
}
