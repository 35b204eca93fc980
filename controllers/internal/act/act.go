// Package act carries out the planner's actions. It decides nothing.
package act

import (
	"context"
	"errors"
	"fmt"
	"io"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/owned"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Actor acts on the cluster of one snapshot.
type Actor struct {
	*model.Snapshot
	Kube   kube.API
	Valkey admin.ClusterAdmin
	// These three may be nil, and an action that needs one then fails.
	Memory  admin.MemoryAdmin
	Stopper admin.Stopper
	Resizer kube.Resizer
	// Disconnector may be nil too, and then no connection is closed.
	Disconnector admin.Disconnector
	Home         Home
	Pacer        Pacer
	Random       io.Reader
	FanOut       func(n int, do func(i int))
	// Wire reads a tripwire.
	Wire func(admin.NodeID) admin.WireState
}

// Do takes the step's action. A failure with one member does not keep it from the others.
func (a Actor) Do(ctx context.Context, step plan.Step) error {
	members := step.Members
	switch action := step.Action.(type) {
	case plan.AddMembers:
		return a.addMembers(ctx, action.Members)
	case plan.StartPods:
		nodes := make([]*v1alpha1.ValkeyNode, len(members))
		for i, m := range members {
			nodes[i] = m.Node
		}
		return a.startPods(ctx, nodes)
	case plan.Retire:
		return a.each(members, func(m *model.Member, _ int) error { return a.retire(ctx, m) })
	case plan.Remove:
		return a.remove(ctx, members)
	case plan.Forget:
		return a.forget(ctx, action.IDs)

	case plan.Tune:
		if err := a.disconnect(ctx, action.Guides); err != nil {
			return err
		}
		return a.each(members, func(m *model.Member, i int) error { return a.Valkey.Configure(ctx, a.Target(m), action.Settings[i]) })
	case plan.SetLive:
		return a.each(members, func(m *model.Member, i int) error { return a.setLive(ctx, m, action.Changes[i]) })
	case plan.PutBack:
		return a.each(members, func(m *model.Member, i int) error { return a.Valkey.Configure(ctx, a.Target(m), action.Settings[i]) })
	case plan.Meet:
		return a.each(members, func(m *model.Member, i int) error { return a.meet(ctx, m, action.Peers[i]) })
	case plan.Attach:
		return a.each(members, func(m *model.Member, _ int) error { return a.attach(ctx, m) })
	case plan.AssignSlots:
		return a.each(members, func(m *model.Member, i int) error { return a.assignSlots(ctx, m, action.Slots[i]) })
	case plan.RestartSlots:
		return a.each(members, func(m *model.Member, i int) error { return a.restartSlots(ctx, m, action.Slots[i]) })
	case plan.RaiseEpoch:
		return a.each(members, func(m *model.Member, _ int) error { return a.raiseEpoch(ctx, m, action.To) })
	case plan.Relay:
		return a.relay(ctx, members)
	case plan.Promote:
		return a.promoteAll(ctx, action.Promotions)
	case plan.HandOver:
		return a.each(members, func(m *model.Member, _ int) error { return a.Valkey.Failover(ctx, a.Target(m), admin.Coordinated) })

	case plan.CopyFunctions:
		return a.each(members, func(m *model.Member, i int) error { return a.loadLibraries(ctx, m, action.Libraries[i]) })
	case plan.MoveSlots:
		return a.moveSlots(ctx, members, action)
	case plan.CancelMigrations:
		return a.each(members, func(m *model.Member, _ int) error { return a.Valkey.CancelMigrations(ctx, a.Target(m)) })
	case plan.Evict:
		return a.each(members, func(m *model.Member, i int) error { return a.limitMemory(ctx, m, action.Limits[i]) })

	case plan.ScheduleBackup:
		return a.scheduleBackup(ctx, action.Name)
	case plan.StartMover:
		return a.startMover(ctx, members, action)
	case plan.StopMover:
		return owned.RemoveMover(ctx, a.Kube, a.Backups.Mover, action.Grace)

	case plan.StopSync:
		return a.each(members, func(m *model.Member, _ int) error { return a.stopSync(ctx, m) })
	case plan.Grow:
		return a.each(members, func(m *model.Member, _ int) error { return a.grow(ctx, m, action.Limit) })
	case plan.ShutDown:
		return a.each(members, func(m *model.Member, _ int) error { return a.shutDown(ctx, m) })
	case plan.TakeBack:
		return a.times(len(action.Strays), func(i int) error { return a.takeBack(ctx, action.Strays[i]) })
	case plan.ClearAway:
		return a.times(len(action.Strays), func(i int) error { return a.clearAway(ctx, action.Strays[i]) })
	case plan.Unlist:
		return a.times(len(action.Strays), func(i int) error { return a.unlist(ctx, action.Strays[i].Pod) })
	case plan.Withdraw:
		return a.withdraw(ctx)
	case plan.AcceptACL:
		return a.acceptACL(ctx, members)
	case plan.LoadACL:
		return a.each(members, func(m *model.Member, _ int) error { return a.loadACL(ctx, m, action.Attempt) })
	case plan.RegainAccess:
		return a.each(members, func(m *model.Member, _ int) error { return a.regainAccess(ctx, m, action.Attempt) })
	case plan.ReloadTLS:
		return a.each(members, func(m *model.Member, _ int) error { return a.reloadTLS(ctx, m, action.Attempt) })
	case plan.AdoptTLS:
		return a.adoptTLS(ctx)
	case plan.StartRotation:
		return a.startRotation(ctx, action.Request)
	case plan.FinishRotation:
		return a.Kube.Patch(ctx, a.Keys.Auth, a.Keys.WithWantedInForce())
	}
	return fmt.Errorf("no way to carry out %T", step.Action)
}

func (a Actor) times(n int, do func(i int) error) error {
	errs := make([]error, n)
	a.FanOut(n, func(i int) { errs[i] = do(i) })
	return errors.Join(errs...)
}

func (a Actor) each(members []*model.Member, do func(m *model.Member, i int) error) error {
	return a.times(len(members), func(i int) error {
		if err := do(members[i], i); err != nil {
			return fmt.Errorf("%s: %w", members[i].Name, err)
		}
		return nil
	})
}
