// Package fakepods runs pods as valkeyfake nodes. It is the kubelet's runtime, the network's
// faults, the clients and the ground truth of the worlds that have no real server.
// Nothing in it is safe for concurrent use, and that includes the commands sent through Admin.
package fakepods

import (
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/tap"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

// sandboxLinger is how long a pod's address refuses connections after its server has exited. Then it falls silent.
const sandboxLinger = 2 * time.Second

// burstLasts is the least in which anyone who polls could answer a load that arrives all at once.
const burstLasts = 500 * time.Millisecond

// Fleet is every fake server of one world.
type Fleet struct {
	// Resolve is the cluster's DNS. It must be set before there is traffic.
	Resolve func(host string) []netip.Addr
	// Services carries connections to the ports of Services. It starts as one that has none.
	Services *platform.Services

	network *valkeyfake.Network
	epoch   time.Time
	now     time.Time
	running []*process
	byNode  map[*valkeyfake.Node]*process
	// exited holds the processes whose sandbox lingers, oldest first.
	exited []*process

	faults    world.Faults
	heals     []func()
	strangers map[int]*valkeyfake.Node
	clients   []*clients

	movers []*mover
	// stored holds the folders of the object store, by URL.
	stored   map[string]*stored
	promises map[types.UID]*promise

	// inherited is nil unless a cluster ran before the world began.
	inherited *inheritance

	notices []world.Notice
	// changedAt is when a server last changed in more than its keys.
	changedAt time.Time
	changed   bool
	version   uint64
}

// New returns a fleet with no server, whose clock stands at epoch.
func New(seed uint64, epoch time.Time) *Fleet {
	f := &Fleet{
		network: valkeyfake.New(seed, epoch), epoch: epoch, now: epoch,
		byNode: map[*valkeyfake.Node]*process{}, strangers: map[int]*valkeyfake.Node{},
		stored: map[string]*stored{}, promises: map[types.UID]*promise{},
	}
	f.Services = platform.NewServices(f.network.Now)
	f.network.OnChange(f.hear)
	return f
}

// Admin is the operator's port to the fleet.
func (f *Fleet) Admin() tap.Admin { return routedAdmin{f.network, f} }

// Next returns when something next happens by itself.
func (f *Fleet) Next() (time.Time, bool) {
	next, due := f.network.NextEvent()
	if own, ownDue := f.nextOwn(); ownDue && (!due || own.Before(next)) {
		return own, true
	}
	return next, due
}

func (f *Fleet) nextOwn() (next time.Time, due bool) {
	if len(f.exited) > 0 {
		next, due = f.exited[0].exitedAt.Add(sandboxLinger), true
	}
	for _, c := range f.clients {
		if at, busy := c.next(); busy && (!due || at.Before(next)) {
			next, due = at, true
		}
	}
	for _, m := range f.movers {
		if !due || m.next.Before(next) {
			next, due = m.next, true
		}
	}
	return next, due
}

// Advance moves the fleet's clock forward.
func (f *Fleet) Advance(to time.Time) {
	for next, due := f.nextOwn(); due && !next.After(to); next, due = f.nextOwn() {
		f.moveTo(next)
		for len(f.exited) > 0 && !f.exited[0].exitedAt.Add(sandboxLinger).After(f.now) {
			if address := f.exited[0].Address; f.network.NodeAt(address) == nil {
				f.network.Unplug(address)
			}
			f.exited = f.exited[1:]
		}
		for _, c := range f.clients {
			c.act()
		}
		for _, m := range f.movers {
			m.act()
		}
	}
	f.moveTo(to)
}

func (f *Fleet) moveTo(at time.Time) {
	if at.After(f.now) {
		f.now = at
	}
	f.network.Advance(f.now)
}

// Changed reports whether any server has changed, in more than its keys, since it was last asked.
func (f *Fleet) Changed() bool {
	version := f.network.Version()
	changed := f.changed || version != f.version
	f.changed, f.version = false, version
	return changed
}

// Notices returns what has been noticed since it was last asked.
func (f *Fleet) Notices() []world.Notice {
	notices := f.notices
	f.notices = nil
	return notices
}

// Servers returns the state of each running server. One that has not changed is the same pointer as before.
func (f *Fleet) Servers() []*world.Server {
	servers := make([]*world.Server, len(f.running))
	for i, p := range f.running {
		servers[i] = p.describe()
	}
	return servers
}

// Examine looks into the server of a pod.
func (f *Fleet) Examine(pod types.NamespacedName) (world.Details, error) {
	found := f.pick([]types.NamespacedName{pod}, nil)
	if len(found) == 0 {
		return world.Details{}, fmt.Errorf("no server runs for pod %s", pod)
	}
	node := found[0].node
	details := world.Details{Libraries: node.Libraries(), Certificate: node.Certificate(), Settings: admin.LiveSettings{}}
	for _, name := range world.ExaminedSettings() {
		details.Settings[name], _ = node.Setting(string(name))
	}
	details.ACL = node.Users()
	for _, line := range details.ACL {
		details.Users = append(details.Users, strings.Fields(line)[1])
	}
	return details, nil
}

var versionTag = regexp.MustCompile(`:v?(\d+\.\d+\.\d+)[^:/]*(?:@.*)?$`)

// HasImage implements platform.ImageSource: an image exists if its tag starts with a version, or if it is the operator's.
func (f *Fleet) HasImage(image string) error {
	if image != v1alpha1.ManagerName && f.versionOf(image) == "" {
		return fmt.Errorf("%s: not found", image)
	}
	return nil
}

// Start implements platform.Runtime.
func (f *Fleet) Start(container platform.Container) (platform.Process, error) {
	if world.IsMover(container.Pod) {
		return f.startMover(container)
	}
	command := container.Command
	version := f.versionOf(container.Spec.Image)
	if len(command) == 0 || command[0] != "valkey-server" || version == "" {
		return nil, fmt.Errorf("%s cannot run %q", container.Spec.Image, command)
	}
	p := &process{Container: container, fleet: f, cluster: world.ClusterOf(container.Pod)}
	p.launch = valkeyfake.Process{Addr: container.Address, Version: version, Args: command[1:], ReadFile: p.readFile}
	p.enterImage()
	f.inherited.standInForModules(p)
	p.node = f.network.Start(p.launch)
	if p.node.State().Running {
		f.running, f.byNode[p.node] = append(f.running, p), p
		f.applyFaults()
	}
	return p, nil
}

func (f *Fleet) touch() { f.changed, f.changedAt = true, f.now }

func (f *Fleet) notice(p *process, notice world.Notice) {
	notice.At, notice.Cluster, notice.Member = f.network.Now().Sub(f.epoch), p.cluster, p.Pod.Name
	notice.InBurst = f.network.Now().Sub(f.clientsOf(p.cluster).loadedAt) < burstLasts
	f.notices = append(f.notices, notice)
}

func (f *Fleet) hear(changes []valkeyfake.Change) {
	f.touch()
	for _, change := range changes {
		p := f.byNode[change.Node]
		if p == nil {
			continue
		}
		switch change.Kind {
		case valkeyfake.Exited:
			p.exitedAt = f.network.Now()
			f.running = slices.DeleteFunc(f.running, func(other *process) bool { return other == p })
			f.exited = append(f.exited, p)
			p.Notify()
			if p.node.State().OutOfMemory {
				f.notice(p, world.Notice{Kind: world.OutOfMemory})
			}
			f.countLosses(p, world.Perished)
		case valkeyfake.Flushed, valkeyfake.SlotsLost:
			if change.Keys > 0 {
				f.countLosses(p, world.Discarded)
			}
		// The stream that it catches up on may hold a deletion of slots.
		case valkeyfake.PartlySynced:
			f.countLosses(p, world.Discarded)
		case valkeyfake.FullySynced:
			p.fullSyncs++
		case valkeyfake.PromotedByElection, valkeyfake.PromotedByShutdown:
			f.notice(p, world.Notice{Kind: world.Elected})
		case valkeyfake.Evicted:
			f.countEvictions(p, change.Keys)
		}
	}
}
