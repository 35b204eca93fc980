package fakepods

import (
	"errors"
	"fmt"
	"maps"
	"net/netip"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

// Inject starts or ends a fault, and ignores those that concern neither servers nor their network.
// A Node's fault must reach the fleet before it reaches the platform.
func (f *Fleet) Inject(fault world.Fault) error {
	f.touch()
	victims := f.pick(fault.Pods, fault.Hosts)
	switch fault.Kind {
	case world.Hang, world.Partition, world.OperatorPartition, world.HostIsolated,
		world.SlowSync, world.FailMigrations, world.StallMigrations, world.ReplicationLag,
		world.MaxClients, world.Overwrites, world.HyperLogLog:
		f.faults = f.faults.With(fault)
		f.applyFaults()
	case world.StoreDown, world.StoreFull, world.StoreRefuses, world.SlowStore:
		f.faults = f.faults.With(fault)
	case world.RejectOperator, world.RejectPeers, world.ProxyDown, world.KillClients:
		f.injectDecoy(fault, victims)
	case world.BigKey:
		f.load(fault.Cluster, f.network.NewBatch(admin.Slots{{First: fault.Slot, Last: fault.Slot}}, 1, fault.Bytes))
	case world.Stranger:
		return f.setStranger(fault, victims)
	}
	var errs []error
	for _, p := range victims {
		errs = append(errs, f.strike(p, fault))
	}
	return errors.Join(errs...)
}

func (f *Fleet) strike(p *process, fault world.Fault) error {
	switch fault.Kind {
	case world.Crash:
		p.node.Kill()
	case world.HostDown:
		if !fault.End {
			f.network.Unplug(p.Address)
		}
	case world.Hang:
		if slices.ContainsFunc(f.faults, func(other world.Fault) bool { return other.Kind == world.Hang && p.among(other.Pods, nil) }) {
			p.node.Hang()
		} else {
			p.node.Resume()
		}
		p.Notify()
	case world.OpenSlot:
		if fault.End {
			p.node.CloseSlot(fault.Slot)
		} else {
			p.node.OpenSlot(fault.Slot)
		}
	case world.AddUser:
		return p.node.SetUser(fault.Name, "on", "nopass", "~*", "+@all")
	case world.ConfigSet:
		return p.node.Configure(fault.Settings)
	case world.LoadFunction:
		if !slices.Contains(p.node.Libraries(), fault.Name) {
			code := fmt.Sprintf("#!lua name=%s\nserver.register_function('%[1]s_one', function() return 1 end)", fault.Name)
			return p.node.AddLibrary(admin.Library{Name: fault.Name, Code: code})
		}
	}
	return nil
}

// setStranger boots a server from a member's own files, so that the two can talk, at an address outside the pods' range.
func (f *Fleet) setStranger(fault world.Fault, members []*process) error {
	if fault.End {
		if node := f.strangers[fault.Serial]; node != nil {
			f.network.Unplug(node.Addr().Addr())
		}
		return nil
	}
	if len(members) == 0 {
		return nil
	}
	launch := members[0].launch
	launch.Addr = netip.AddrFrom4([4]byte{198, 18, byte(fault.Serial >> 8), byte(fault.Serial)})
	if members[0].Address.Is6() {
		launch.Addr = netip.AddrFrom16([16]byte{0x20, 0x01, 0x0d, 0xb8, 14: byte(fault.Serial >> 8), 15: byte(fault.Serial)})
	}
	launch.Args = append(slices.Clone(launch.Args), "--"+string(admin.NodeName), "stranger")
	node := f.network.Start(launch)
	f.strangers[fault.Serial] = node
	f.applyFaults()
	node.Meet(members[0].node.Addr())
	return nil
}

// applyFaults holds the running servers to the faults in force. Addresses change hands,
// so every cut is made anew before the old ones are healed.
func (f *Fleet) applyFaults() {
	f.touch()
	stale := f.heals
	f.heals = nil
	for _, p := range f.running {
		p.partitioned, p.hidden, p.proxyDown = false, false, false
		if handicap := f.handicapOf(p); handicap != p.handicap {
			p.handicap = handicap
			p.node.SetHandicap(handicap)
		}
	}
	for _, fault := range f.faults {
		named := f.pick(fault.Pods, fault.Hosts)
		switch fault.Kind {
		case world.Partition:
			f.partition(named, fault)
		case world.RejectOperator, world.RejectPeers, world.ProxyDown:
			f.reject(named, fault.Kind)
		case world.HostIsolated:
			f.partition(named, fault)
			f.hide(named, valkeyfake.Operator|valkeyfake.Clients)
		case world.OperatorPartition:
			if fault.Pods == nil && fault.Hosts == nil {
				named = f.running
			}
			f.hide(named, valkeyfake.Operator)
		}
	}
	for _, heal := range stale {
		heal()
	}
}

func (f *Fleet) handicapOf(p *process) (handicap valkeyfake.Handicap) {
	handicap.Proxied = platform.HasSidecar(p.Pod)
	f.inherited.burden(p, &handicap)
	for _, fault := range f.faults {
		switch fault.Kind {
		case world.MaxClients:
			handicap.Full = handicap.Full || p.among(fault.Pods, fault.Hosts)
		case world.Overwrites:
			if p.cluster == fault.Cluster {
				handicap.Overwrites = fault.Bytes
			}
		case world.HyperLogLog:
			handicap.Counting = handicap.Counting || p.cluster == fault.Cluster
		case world.SlowSync:
			handicap.SyncDelay = fault.Delay
		case world.FailMigrations:
			handicap.FailMigrations = true
		case world.StallMigrations:
			handicap.StallMigrations = true
		case world.ReplicationLag:
			if p.among(fault.Pods, fault.Hosts) {
				handicap.Lag = fault.Delay
			}
		}
	}
	return handicap
}

func (f *Fleet) partition(named []*process, fault world.Fault) {
	everyoneElse := fault.Others == nil && fault.OtherHosts == nil
	others := f.where(func(p *process) bool {
		return !slices.Contains(named, p) && (everyoneElse || p.among(fault.Others, fault.OtherHosts))
	})
	beyond := addresses(others)
	// A stranger would otherwise carry news across the cut.
	if everyoneElse {
		for _, serial := range slices.Sorted(maps.Keys(f.strangers)) {
			beyond = append(beyond, f.strangers[serial].Addr().Addr())
		}
	}
	if len(named) == 0 || len(beyond) == 0 {
		return
	}
	f.heals = append(f.heals, f.network.Cut(valkeyfake.Cut{
		From: addresses(named), To: beyond, Traffic: valkeyfake.Bus | valkeyfake.Replication, OneWay: fault.OneWay,
	}))
	if len(others) > 0 {
		markPartitioned(named, others, everyoneElse)
	}
}

func markPartitioned(named, others []*process, everyoneElse bool) {
	for _, p := range named {
		p.partitioned = true
	}
	// The rest of a cluster is none the worse while it keeps most of the primaries.
	for _, p := range others {
		if !everyoneElse || primaries(others, p) <= primaries(named, p) {
			p.partitioned = true
		}
	}
}

// primaries counts the slot owners that are in one cluster with member.
func primaries(among []*process, member *process) (count int) {
	for _, p := range among {
		if p.cluster == member.cluster && len(p.describe().Slots) > 0 {
			count++
		}
	}
	return count
}

func (f *Fleet) hide(named []*process, from valkeyfake.Traffic) {
	if len(named) == 0 {
		return
	}
	f.heals = append(f.heals, f.network.Cut(valkeyfake.Cut{To: addresses(named), Traffic: from}))
	for _, p := range named {
		p.hidden = true
	}
}

func addresses(processes []*process) []netip.Addr {
	list := make([]netip.Addr, len(processes))
	for i, p := range processes {
		list[i] = p.Address
	}
	return list
}
