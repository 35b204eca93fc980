package act

import (
	"context"
	"net/netip"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
)

func (a Actor) meet(ctx context.Context, m *model.Member, peers []*model.Member) error {
	addrs := make([]netip.AddrPort, len(peers))
	for i, peer := range peers {
		addrs[i] = peer.Addr
	}
	return a.Valkey.Meet(ctx, a.Target(m), addrs)
}

// entrust comes before any command by which a member may come to hold data.
func (a Actor) entrust(ctx context.Context, m *model.Member) error {
	if m.Entrusted() {
		return nil
	}
	return a.annotate(ctx, m.Node, model.AnnotationEntrusted, "true")
}

func (a Actor) attach(ctx context.Context, m *model.Member) error {
	if err := a.entrust(ctx, m); err != nil {
		return err
	}
	return a.Valkey.Replicate(ctx, a.Target(m), m.Shard.Primary.ID)
}

func (a Actor) assignSlots(ctx context.Context, m *model.Member, slots admin.Slots) error {
	if err := a.entrust(ctx, m); err != nil {
		return err
	}
	// Distinct epochs spare a new cluster the rounds of gossip that settle collisions.
	if err := a.giveFirstEpoch(ctx, m, 1); err != nil {
		return err
	}
	return a.Valkey.AddSlots(ctx, a.Target(m), slots)
}

// giveFirstEpoch counts from base by shard. Only a member that is still alone takes one.
func (a Actor) giveFirstEpoch(ctx context.Context, m *model.Member, base uint64) error {
	if !m.Alone() || m.Line.Epoch != 0 {
		return nil
	}
	return a.Valkey.SetConfigEpoch(ctx, a.Target(m), base+uint64(m.Shard.Index))
}

func (a Actor) raiseEpoch(ctx context.Context, m *model.Member, to uint64) error {
	if to > 0 {
		return a.Valkey.SetConfigEpoch(ctx, a.Target(m), to)
	}
	return a.Valkey.ClaimSlots(ctx, a.Target(m), nil, nil)
}

func (a Actor) restartSlots(ctx context.Context, m *model.Member, slots admin.Slots) error {
	if err := a.entrust(ctx, m); err != nil {
		return err
	}
	if m.Line.Replica {
		return a.Valkey.Failover(ctx, a.Target(m), admin.Takeover)
	}
	// Nobody is left to say which epochs the old owners would return with. The clock is past them all.
	if err := a.giveFirstEpoch(ctx, m, uint64(a.Now.UnixMilli())); err != nil {
		return err
	}
	var assigned []admin.SlotRange
	for _, line := range m.View {
		assigned = append(assigned, line.Slots...)
	}
	return a.Valkey.ClaimSlots(ctx, a.Target(m), slots, slots.Intersect(admin.NewSlots(assigned...)))
}

func (a Actor) loadLibraries(ctx context.Context, m *model.Member, libraries []admin.Library) error {
	for _, library := range libraries {
		if err := a.Valkey.LoadLibrary(ctx, a.Target(m), library); err != nil {
			return err
		}
	}
	return nil
}

func (a Actor) moveSlots(ctx context.Context, sources []*model.Member, action plan.MoveSlots) error {
	exports := map[*model.Member][]admin.Move{}
	var receivers []*model.Member
	for _, move := range action.Moves {
		exports[move.From] = append(exports[move.From], admin.Move{Slots: move.Slots, To: move.To.ID})
		if !slices.Contains(receivers, move.To) {
			receivers = append(receivers, move.To)
		}
	}
	err := a.each(receivers, func(m *model.Member, _ int) error { return a.prepareReceiver(ctx, m, action.Evicting) })
	if err != nil {
		return err
	}
	return a.each(sources, func(m *model.Member, _ int) error { return a.Valkey.MigrateSlots(ctx, a.Target(m), exports[m]) })
}
