package main

import (
	"context"
	"errors"
	"net/netip"
	"os"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/admin/goredis"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
	"github.com/valkeyoperator/valkey-operator/internal/rig/valkeyproc"
)

const scriptConf = `cluster-enabled yes
cluster-node-timeout 5000
cluster-allow-replica-migration no
repl-diskless-sync-delay 0
protected-mode no
save ""
`

// script sends the drills' commands straight to real servers. It waits only for what
// the next command needs, and after an error it does nothing more.
type script struct {
	bin, dir string
	subnet   *valkeyproc.Subnet
	port     *goredis.Admin
	started  []*member
	// shards hold a primary and then its replica.
	shards [][2]*member
	err    error
}

type member struct {
	*valkeyproc.Server
	admin.Target
}

func timeScript(ctx context.Context) (seconds [3]float64, err error) {
	s := &script{port: goredis.New()}
	if s.bin, err = toolbox.Valkey(ctx, valkeyVersion); err != nil {
		return seconds, err
	}
	if s.subnet, err = valkeyproc.ReserveSubnet(); err != nil {
		return seconds, err
	}
	defer func() {
		for _, m := range s.started {
			m.Kill()
		}
		err = errors.Join(err, s.port.Close(), s.subnet.Close(), os.RemoveAll(s.dir))
	}()
	s.dir, s.err = os.MkdirTemp("", "valkey-bench-")
	for i := range 3 {
		primary, replica := s.start(ctx), s.start(ctx)
		s.do(func() error { return s.port.SetConfigEpoch(ctx, primary.Target, uint64(i+1)) })
		s.do(func() error { return s.port.AddSlots(ctx, primary.Target, third(i, 0)) })
		s.join(ctx, primary, replica)
		s.replicate(ctx, replica, primary)
		s.shards = append(s.shards, [2]*member{primary, replica})
	}
	for _, m := range s.members() {
		s.await(ctx, m, func(r admin.Report) bool { return r.Cluster.OK })
	}
	if s.err != nil {
		return seconds, s.err
	}
	return timeDrills(ctx, s)
}

// third returns the ith third of the slots, less so many at its start.
func third(i, skip int) admin.Slots {
	return admin.NewSlots(admin.SlotRange{First: i*admin.SlotCount/3 + skip, Last: (i+1)*admin.SlotCount/3 - 1})
}

func (s *script) do(step func() error) {
	if s.err == nil {
		s.err = step()
	}
}

func (s *script) await(ctx context.Context, m *member, done func(admin.Report) bool) {
	s.do(func() error {
		return until(ctx, 2*time.Millisecond, func() (bool, error) {
			report, err := s.port.Inspect(ctx, m.Target)
			m.ID = report.ID
			return done(report), err
		})
	})
}

func (s *script) awaitView(ctx context.Context, m *member, done func(admin.View) bool) {
	s.do(func() error {
		return until(ctx, 2*time.Millisecond, func() (bool, error) {
			view, err := s.port.View(ctx, m.Target)
			return done(view), err
		})
	})
}

func (s *script) members() (all []*member) {
	for _, shard := range s.shards {
		all = append(all, shard[:]...)
	}
	return all
}

func (s *script) start(ctx context.Context) *member {
	m := &member{}
	s.do(func() error {
		dir, err := os.MkdirTemp(s.dir, "")
		if err != nil {
			return err
		}
		if m.Server, err = valkeyproc.Start(valkeyproc.Spec{Bin: s.bin, Addr: s.subnet.Addr(len(s.started)), Dir: dir, Conf: scriptConf}); err != nil {
			return err
		}
		m.Target.Addr, s.started = m.Server.Addr(), append(s.started, m)
		return m.WaitListening(ctx)
	})
	s.await(ctx, m, func(admin.Report) bool { return true })
	return m
}

// join has newcomers meet everyone, and waits until all know each other.
func (s *script) join(ctx context.Context, newcomers ...*member) {
	all := s.members()
	for _, m := range newcomers {
		var peers []netip.AddrPort
		for _, other := range all {
			peers = append(peers, other.Target.Addr)
		}
		if all = append(all, m); len(peers) > 0 {
			s.do(func() error { return s.port.Meet(ctx, m.Target, peers) })
		}
	}
	for _, m := range all {
		s.awaitView(ctx, m, func(view admin.View) bool {
			return !slices.ContainsFunc(all, func(other *member) bool { return view.Find(other.ID) == nil })
		})
	}
}

func (s *script) replicate(ctx context.Context, replica, primary *member) {
	s.do(func() error { return s.port.Replicate(ctx, replica.Target, primary.ID) })
	s.await(ctx, replica, func(r admin.Report) bool { return r.Replication.LinkUp })
}

func (s *script) promote(ctx context.Context, replica, primary *member) {
	// A member that has not heard whom it follows gives it no vote.
	for _, shard := range s.shards {
		s.awaitView(ctx, shard[0], func(view admin.View) bool {
			line := view.Find(replica.ID)
			return line != nil && line.Primary == primary.ID
		})
	}
	s.do(func() error { return s.port.Failover(ctx, replica.Target, admin.Coordinated) })
	s.await(ctx, replica, func(r admin.Report) bool { return !r.Replication.Replica })
}

func (s *script) failOver(ctx context.Context, shard int) error {
	primary, replica := s.shards[shard][0], s.shards[shard][1]
	s.promote(ctx, replica, primary)
	s.shards[shard] = [2]*member{replica, primary}
	return s.err
}

func (s *script) addShard(ctx context.Context) error {
	primary, replica := s.start(ctx), s.start(ctx)
	s.join(ctx, primary, replica)
	s.replicate(ctx, replica, primary)
	s.await(ctx, primary, func(r admin.Report) bool { return r.Cluster.SlotsAssigned == admin.SlotCount })
	var moved admin.Slots
	for i, source := range s.shards {
		slots := third(i, admin.SlotCount/4)
		moved = moved.Union(slots)
		s.do(func() error {
			return s.port.MigrateSlots(ctx, source[0].Target, []admin.Move{{Slots: slots, To: primary.ID}})
		})
	}
	s.shards = append(s.shards, [2]*member{primary, replica})
	for _, m := range s.members() {
		s.awaitView(ctx, m, func(view admin.View) bool {
			line := view.Find(primary.ID)
			return line != nil && line.Slots.Equal(moved)
		})
	}
	return s.err
}

// roll replaces one member at a time, as the operator does: a successor syncs before its predecessor goes.
func (s *script) roll(ctx context.Context) error {
	for i := range s.shards {
		shard := &s.shards[i]
		for _, place := range []int{1, 0} {
			old, successor := shard[place], s.start(ctx)
			s.join(ctx, successor)
			s.replicate(ctx, successor, shard[0])
			if place == 0 {
				s.promote(ctx, successor, old)
				s.awaitView(ctx, shard[1], func(view admin.View) bool {
					line := view.Find(shard[1].ID)
					return line != nil && line.Primary == successor.ID
				})
				s.awaitView(ctx, successor, func(view admin.View) bool { return view.Find(old.ID) != nil && view.Find(old.ID).Replica })
			}
			shard[place] = successor
			old.Kill()
			for _, m := range s.members() {
				s.do(func() error { return s.port.Forget(ctx, m.Target, []admin.NodeID{old.ID}) })
			}
		}
	}
	return s.err
}
