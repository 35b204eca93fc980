package liveworld

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/internal/mover/vault"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/fakepods"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/tap"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

const (
	envtestSpeed = 10
	// silenceTimeout is how long the go-redis port waits for a server that does not answer.
	silenceTimeout = time.Second
)

// Envtest makes worlds with a real API server and fake Valkey.
var Envtest = world.Kind{
	Name: "envtest",
	// The operator's informers are real, and cannot be held back.
	Supports:     func(kind world.FaultKind) bool { return kind != world.StaleCache && kind != world.StarvedOperator },
	SupportsIPv6: true,
	Start: func(ctx context.Context, config world.Config) (world.World, error) {
		w, err := StartEnvtest(ctx, Options{Config: config})
		if err != nil {
			return nil, err
		}
		return w, nil
	},
}

// StartEnvtest starts an envtest world that lasts until ctx ends. The caller must Close it.
func StartEnvtest(ctx context.Context, options Options) (*World, error) {
	return start(ctx, options, envtestSpeed, func(ctx context.Context, w *World, settings *platform.Config) error {
		if options.IPv6 {
			settings.PodCIDR = netip.MustParsePrefix("fd00:10::/64")
		}
		fakes := &fakeFleet{fleet: fakepods.New(options.Seed, w.Epoch()), clock: w.clock, post: w.stage.post}
		fakes.fleet.Resolve, fakes.fleet.Services = w.stage.resolve, w.stage.services
		w.fleet = fakes
		w.running.Go(func() { w.clock.run(ctx) })
		w.running.Go(func() { every(ctx, lookPeriod, func() { fakes.lock()() }) })
		return nil
	})
}

// fakeFleet lets many goroutines share the fake servers.
type fakeFleet struct {
	mu    sync.Mutex
	fleet *fakepods.Fleet
	clock *clock
	post  func(func())
}

// lock brings the servers up to the present, and keeps them there until unlock.
func (f *fakeFleet) lock() (unlock func()) {
	f.mu.Lock()
	f.fleet.Advance(f.clock.Now())
	return f.mu.Unlock
}

func (f *fakeFleet) HasImage(image string) error { return f.fleet.HasImage(image) }

func (f *fakeFleet) Start(container platform.Container) (platform.Process, error) {
	defer f.lock()()
	notify := container.Notify
	container.Notify = func() { f.post(notify) }
	process, err := f.fleet.Start(container)
	return fakeProcess{process, f}, err
}

func (f *fakeFleet) NewAdmin(ctx context.Context) (tap.Admin, func()) {
	hooks := f.locked()
	unlock := hooks.Hear
	hooks.Hear = func(err error) {
		if unlock(err); errors.Is(err, os.ErrDeadlineExceeded) {
			for until := f.clock.elapsed() + silenceTimeout; f.clock.elapsed() < until && ctx.Err() == nil; {
				sleep(ctx, clockTick)
			}
		}
	}
	hooks.Write = func(_ world.Call, send func() error) error {
		_ = hooks.Ask() // It only locks.
		err := send()
		hooks.Hear(err)
		return err
	}
	return fakeAdmin{tap.Valkey(f.fleet.Admin(), hooks), f}, func() {}
}

// fakeAdmin covers the one method that has no hook.
type fakeAdmin struct {
	tap.Admin
	fleet *fakeFleet
}

func (a fakeAdmin) Release(addr netip.AddrPort) {
	defer a.fleet.lock()()
	a.Admin.Release(addr)
}

func (f *fakeFleet) OpenStore(config vault.S3) (controllers.Store, error) {
	opened, err := f.fleet.OpenStore(config)
	return tap.Store(opened, f.locked()), err
}

// locked holds the fleet's lock for each read.
func (f *fakeFleet) locked() tap.Hooks {
	return tap.Hooks{Ask: func() error { f.lock(); return nil }, Hear: func(error) { f.mu.Unlock() }}
}

func (f *fakeFleet) Hear(object client.Object) {
	defer f.lock()()
	f.fleet.Hear(object)
}

func (f *fakeFleet) Refresh() {}

func (f *fakeFleet) Look() ([]*world.Server, []world.Notice) {
	defer f.lock()()
	return f.fleet.Servers(), f.fleet.Notices()
}

func (f *fakeFleet) Inject(_ context.Context, fault world.Fault) error {
	defer f.lock()()
	return f.fleet.Inject(fault)
}

func (f *fakeFleet) Examine(_ context.Context, pod types.NamespacedName) (world.Details, error) {
	defer f.lock()()
	return f.fleet.Examine(pod)
}

func (f *fakeFleet) Load(_ context.Context, cluster types.NamespacedName, keys, valueBytes int) error {
	defer f.lock()()
	f.fleet.Load(cluster, keys, valueBytes)
	return nil
}

func (f *fakeFleet) Drive(_ context.Context, cluster types.NamespacedName, traffic world.Traffic) error {
	defer f.lock()()
	f.fleet.Drive(cluster, traffic)
	return nil
}

func (f *fakeFleet) Audit(_ context.Context, cluster types.NamespacedName) (world.Ledger, error) {
	defer f.lock()()
	return f.fleet.Audit(cluster), nil
}

func (f *fakeFleet) Close() error { return nil }

type fakeProcess struct {
	process platform.Process
	fleet   *fakeFleet
}

func (p fakeProcess) Mount(files platform.Files) {
	defer p.fleet.lock()()
	p.process.Mount(files)
}

func (p fakeProcess) LimitMemory(bytes int64) {
	defer p.fleet.lock()()
	p.process.LimitMemory(bytes)
}

func (p fakeProcess) Terminate() {
	defer p.fleet.lock()()
	p.process.Terminate()
}

func (p fakeProcess) Kill() {
	defer p.fleet.lock()()
	p.process.Kill()
}

func (p fakeProcess) Exited() (platform.Exit, bool) {
	defer p.fleet.lock()()
	return p.process.Exited()
}

func (p fakeProcess) Probe() platform.Health {
	defer p.fleet.lock()()
	return p.process.Probe()
}
