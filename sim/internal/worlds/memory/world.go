// Package memory is the world that needs no set-up: an in-process API server, fake Valkey and
// virtual time. Only one thing runs at a time, so the same seed gives the same run.
package memory

import (
	"cmp"
	"context"
	"math/rand/v2"
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/fakepods"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/outage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Kind makes memory worlds.
var Kind = world.Kind{
	Name:         "memory",
	Supports:     func(world.FaultKind) bool { return true },
	SupportsIPv6: true,
	Exact:        true,
	Start:        start,
}

var epoch = time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC)

type memoryWorld struct {
	administrator
	config world.Config
	random *rand.Rand
	epoch  time.Time
	now    time.Duration
	// staging is nil except while a start is staged.
	staging *staging

	platform *platform.Platform
	outages  *outage.Injector
	fleet    *fakepods.Fleet

	// faults are the operator's.
	faults    world.Faults
	operators [2]seat
	// writesToRestart counts down to a restart of the first operator. Zero means none is due.
	writesToRestart int
	passes          uint64

	truth, reported *world.Truth
	// revised is truth with the objects as they are now, or nil.
	revised        *world.Truth
	servers        []*world.Server
	objectsChanged bool
	// eventful is set when the observer has heard of something.
	eventful bool
	err      error
}

func start(_ context.Context, config world.Config) (world.World, error) {
	w := &memoryWorld{config: config, random: rand.New(rand.NewPCG(config.Seed, 1)), objectsChanged: true}
	w.epoch = cmp.Or(config.Epoch, epoch)
	objects := store.New(w.date)
	w.administrator = administrator{objects.NewClient().Live(), objects}
	w.fleet = fakepods.New(config.Seed, w.epoch)
	settings := platform.Config{API: objects, Runtime: w.fleet, Now: w.date, Rand: rand.New(rand.NewPCG(config.Seed, 2))}
	settings.Timing = platform.DefaultTiming
	settings.Timing.Start = cmp.Or(config.PodStart, settings.Timing.Start)
	if config.IPv6 {
		settings.PodCIDR = netip.MustParsePrefix("fd00:10::/64")
	}
	w.platform = platform.New(settings)
	w.outages = outage.New(w.platform, objects)
	w.fleet.Resolve, w.fleet.Services = w.platform.Resolve, w.platform.Services()
	objects.Watch(func(change store.Change) {
		switch change.Kind {
		case kube.Pod, kube.ValkeyNode, kube.ValkeyCluster, kube.ValkeyBackup, kube.Node:
			w.revise(change)
		}
	})
	w.seatOperators()
	return w, nil
}

func (w *memoryWorld) date() time.Time { return w.epoch.Add(w.now) }

func (w *memoryWorld) Now() time.Duration { return w.now }

func (w *memoryWorld) Epoch() time.Time { return w.epoch }

func (w *memoryWorld) Advance(ctx context.Context, until time.Duration) error {
	w.eventful = false
	w.report()
	for !w.eventful && w.err == nil && ctx.Err() == nil {
		next := w.next()
		w.now = max(w.now, min(next, until))
		w.fleet.Advance(w.date())
		if next > until {
			break
		}
		w.report()
		w.platform.Sync(w.date())
		w.report()
		w.runOperators(ctx)
		w.report()
	}
	if w.err != nil {
		return w.err
	}
	return ctx.Err()
}

// next returns when something is next due.
func (w *memoryWorld) next() time.Duration {
	next := never
	if at, due := w.fleet.Next(); due {
		next = at.Sub(w.epoch)
	}
	if at, due := w.platform.Next(); due {
		next = min(next, at.Sub(w.epoch))
	}
	for i := range w.operators {
		next = min(next, w.operators[i].next())
	}
	return next
}

// report tells the observer what has happened. Notices come first, while it still knows the state that they arose in.
func (w *memoryWorld) report() {
	for _, notice := range w.fleet.Notices() {
		w.notice(notice)
	}
	if w.fleet.Changed() || w.objectsChanged {
		w.Truth()
	}
	if w.truth != w.reported {
		w.reported, w.eventful = w.truth, true
		w.config.Observer.Changed(w.truth)
	}
}

func (w *memoryWorld) notice(notice world.Notice) {
	w.eventful = true
	w.config.Observer.Noticed(notice)
}

// revise keeps the truth's objects current, as long as that is quicker than assembling it anew.
func (w *memoryWorld) revise(change store.Change) {
	w.objectsChanged = true
	if w.revised != nil {
		w.revised = w.revised.Revise(w.now, change.Before, change.After)
	}
}

func (w *memoryWorld) Truth() *world.Truth {
	servers := w.fleet.Servers()
	if w.revised == nil || !sameProcesses(servers, w.servers) {
		truth, err := world.Assemble(context.Background(), w.now, w.Reader, servers)
		if err != nil {
			w.err = err
			return w.truth
		}
		w.truth = truth
	} else {
		w.truth = w.revised.Refresh(w.now, w.servers, servers)
	}
	w.servers, w.revised, w.objectsChanged = servers, w.truth, false
	return w.truth
}

func sameProcesses(a, b []*world.Server) bool {
	if len(a) != len(b) {
		return false
	}
	for i := range a {
		if a[i].Pod != b[i].Pod {
			return false
		}
	}
	return true
}

func (w *memoryWorld) Examine(_ context.Context, pod types.NamespacedName) (world.Details, error) {
	return w.fleet.Examine(pod)
}

func (w *memoryWorld) AddHost(_ context.Context, host world.HostSpec) error {
	return w.outages.AddHost(host)
}

func (w *memoryWorld) Inject(_ context.Context, fault world.Fault) error {
	if err := w.fleet.Inject(fault); err != nil {
		return err
	}
	w.injectOperatorFault(fault)
	return w.outages.Inject(fault)
}

func (w *memoryWorld) Load(_ context.Context, cluster types.NamespacedName, keys, valueBytes int) error {
	w.fleet.Load(cluster, keys, valueBytes)
	return nil
}

func (w *memoryWorld) Drive(_ context.Context, cluster types.NamespacedName, traffic world.Traffic) error {
	w.fleet.Drive(cluster, traffic)
	return nil
}

func (w *memoryWorld) Audit(_ context.Context, cluster types.NamespacedName) (world.Ledger, error) {
	return w.fleet.Audit(cluster), nil
}

func (w *memoryWorld) Close() error {
	for i := range w.operators {
		w.operators[i].vacate()
	}
	return nil
}
