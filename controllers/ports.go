// Package controllers holds the operator's two reconcilers and wires them to a manager.
package controllers

import (
	"io"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Ports is everything outside that the reconcilers touch. Kube and Valkey are required;
// the others default to the real thing.
type Ports struct {
	Kube   kube.API
	Valkey admin.ClusterAdmin
	Clock  Clock
	// Random is the source of passwords.
	Random io.Reader
	// FanOut calls do(0) to do(n-1), in any order or at once, and returns when all have.
	FanOut func(n int, do func(i int))
	// OnPass hears of each pass over a cluster when it ends.
	OnPass func(Pass)
	// DefaultZoneSpread is for clusters that do not choose.
	DefaultZoneSpread v1alpha1.ZoneSpread
}

// Clock tells the time.
type Clock interface {
	Now() time.Time
	// Wall returns how long the work queue must wait for d to pass on this clock.
	Wall(d time.Duration) time.Duration
}

// Pass is the outcome of one look at one cluster.
type Pass struct {
	Cluster types.NamespacedName
	// Rule names the rule that acted or, if Action is empty, the first that waits. It is
	// empty when there is nothing to do or to wait for.
	Rule string
	// Action is the kind of action taken, such as "AddMembers", and the reason of its Event.
	Action string
	// Reason explains the action or the wait.
	Reason string
	// Members names the members that the action was about.
	Members []string
	// Err is why the action, or the pass, failed.
	Err error
}
