// Package controllers holds the operator's reconcilers and wires them to a manager.
package controllers

import (
	"cmp"
	"context"
	"crypto/rand"
	"fmt"
	"io"
	"runtime/debug"
	"slices"
	"time"

	"golang.org/x/sync/errgroup"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/mover/vault"
)

// Ports is everything outside that the reconcilers touch. Kube and Valkey are required;
// the others default to the real thing.
type Ports struct {
	Kube   kube.API
	Valkey admin.ClusterAdmin
	// Memory and Stopper default to Valkey, and Resizer to Kube, if that is one. Without them the
	// operator cannot stop a sync, weigh keys, end a server or raise a pod's memory in place.
	Memory  admin.MemoryAdmin
	Stopper admin.Stopper
	Resizer kube.Resizer
	// Settings defaults to Valkey, if that is one. Without it, most settings that are changed by hand go unnoticed.
	Settings admin.SettingsReader
	// Lookout defaults to Valkey too. Without it, a failover waits for Kubernetes or the node timeout.
	Lookout admin.Lookout
	// Disconnector defaults to Valkey too. Without it, a client of an exposed cluster may stay connected to the wrong member.
	Disconnector admin.Disconnector
	// Wake asks for a pass over a cluster at once, from any goroutine. Run sets it.
	Wake  func(types.NamespacedName)
	Clock Clock
	// Uptime runs at the pace of Clock, but never jumps. It defaults to the time that has passed on Clock,
	// which for the real one is by its monotonic reading.
	Uptime func() time.Duration
	// Sleep returns once so much time has passed on Clock. An action uses it to wait a few milliseconds for Valkey.
	Sleep func(time.Duration)
	// WithTimeout bounds a pass. It defaults to that of package context, which goes by the wall clock.
	WithTimeout func(context.Context, time.Duration) (context.Context, context.CancelFunc)
	// Random is the source of passwords.
	Random io.Reader
	// FanOut calls do(0) to do(n-1), in any order or at once, and returns when all have.
	FanOut func(n int, do func(i int))
	// OnPass hears of each pass over a cluster when it ends.
	OnPass func(Pass)
	// DefaultZoneSpread is for clusters that do not choose.
	DefaultZoneSpread v1alpha1.ZoneSpread
	// Namespaces confines the operator to the clusters in them. None means all. A confined operator
	// still reads every ValkeyCluster, so that all who share the menu agree on its status.
	Namespaces []string
	// OwnNamespace is where the operator runs. A confined one sees its own pods and Secrets there too.
	OwnNamespace string
	// OwnPod names the operator's pod there, whose image and service account its movers get.
	// MoverImage, if set, is their image instead.
	OwnPod, MoverImage string
	// OpenStore defaults to a client of S3.
	OpenStore func(vault.S3) (Store, error)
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

// watches reports whether what is in the namespace is this operator's to run.
func (p *Ports) watches(namespace string) bool {
	return len(p.Namespaces) == 0 || slices.Contains(p.Namespaces, namespace)
}

func (p Ports) withDefaults() Ports {
	if p.Clock == nil {
		p.Clock = wallClock{}
	}
	if p.Uptime == nil {
		clock, start := p.Clock, p.Clock.Now()
		p.Uptime = func() time.Duration { return clock.Now().Sub(start) }
	}
	if clock := p.Clock; p.Sleep == nil {
		p.Sleep = func(d time.Duration) { time.Sleep(clock.Wall(d)) }
	}
	if p.WithTimeout == nil {
		p.WithTimeout = context.WithTimeout
	}
	if p.Memory == nil {
		p.Memory, _ = p.Valkey.(admin.MemoryAdmin)
	}
	if p.Settings == nil {
		p.Settings, _ = p.Valkey.(admin.SettingsReader)
	}
	if p.Stopper == nil {
		p.Stopper, _ = p.Valkey.(admin.Stopper)
	}
	if p.Lookout == nil {
		p.Lookout, _ = p.Valkey.(admin.Lookout)
	}
	if p.Disconnector == nil {
		p.Disconnector, _ = p.Valkey.(admin.Disconnector)
	}
	if p.Wake == nil {
		p.Wake = func(types.NamespacedName) {}
	}
	if p.Resizer == nil {
		p.Resizer, _ = p.Kube.(kube.Resizer)
	}
	if p.OpenStore == nil {
		p.OpenStore = openS3
	}
	p.OwnNamespace = cmp.Or(p.OwnNamespace, v1alpha1.ManagerName)
	if p.Random == nil {
		p.Random = rand.Reader
	}
	if p.FanOut == nil {
		p.FanOut = fanOut
	}
	if p.OnPass == nil {
		p.OnPass = func(Pass) {}
	}
	p.DefaultZoneSpread = cmp.Or(p.DefaultZoneSpread, v1alpha1.ZoneSpreadBestEffort)
	return p
}

type wallClock struct{}

func (wallClock) Now() time.Time                     { return time.Now() }
func (wallClock) Wall(d time.Duration) time.Duration { return d }

// mostAtOnce bounds what one pass has in flight. It is high, since a lost zone makes a third of all calls hang.
const mostAtOnce = 128

func fanOut(n int, do func(i int)) {
	if n == 1 {
		do(0)
		return
	}
	var group errgroup.Group
	group.SetLimit(mostAtOnce)
	for i := range n {
		group.Go(func() (err error) {
			defer func() {
				if cause := recover(); cause != nil {
					err = fmt.Errorf("%v\n%s", cause, debug.Stack())
				}
			}()
			do(i)
			return nil
		})
	}
	// The manager recovers from a panic only on the pass's own goroutine, and one odd cluster must not stop the rest.
	if err := group.Wait(); err != nil {
		panic(err)
	}
}
