package act

import (
	"context"
	"fmt"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
)

const (
	// relayTime bounds how old the look behind a hand-over can be, and how long a repair waits for the pass to end.
	relayTime = 500 * time.Millisecond
	relayPoll = 5 * time.Millisecond
)

// Pacer lets an action wait for Valkey.
type Pacer struct {
	Uptime func() time.Duration
	Sleep  func(time.Duration)
}

// CutShort ends a relay in which the next hand-over has to be decided afresh. It is no failure.
type CutShort struct{ Asked int }

func (c CutShort) Error() string {
	return fmt.Sprintf("only the first %d were asked to take over", c.Asked)
}

func (a Actor) relay(ctx context.Context, heirs []*model.Member) error {
	deadline := a.Pacer.Uptime() + relayTime
	for i, heir := range heirs {
		if i > 0 && (!a.seesLead(ctx, heir, heirs[i-1], deadline) || !a.stillFit(ctx, heir) || a.Pacer.Uptime() > deadline || a.alarmed()) {
			return CutShort{i}
		}
		if err := a.Valkey.Failover(ctx, a.Target(heir), admin.Coordinated); err != nil {
			return fmt.Errorf("%s: %w", heir.Name, err)
		}
	}
	// The next pass then finds them all done.
	last := heirs[len(heirs)-1]
	a.seesLead(ctx, last, last, deadline)
	return nil
}

// alarmed reports whether some primary's tripwire has tripped. Its repair needs the next pass, and the next epoch.
func (a Actor) alarmed() bool {
	return slices.ContainsFunc(a.Owners, func(m *model.Member) bool { return a.Wire(m.ID).Tripped() })
}

// seesLead waits until the viewer lists the heir as an owner of slots, and so knows its epoch too.
func (a Actor) seesLead(ctx context.Context, viewer, heir *model.Member, deadline time.Duration) bool {
	for a.Pacer.Uptime() < deadline && !a.alarmed() {
		a.Pacer.Sleep(relayPoll)
		if leads, err := a.listsAsOwner(ctx, viewer, heir); leads || err != nil {
			return leads
		}
	}
	return false
}

func (a Actor) listsAsOwner(ctx context.Context, viewer, m *model.Member) (bool, error) {
	view, err := a.Valkey.View(ctx, a.Target(viewer))
	line := view.Find(m.ID)
	return line != nil && len(line.Slots) > 0, err
}

func (a Actor) stillFit(ctx context.Context, heir *model.Member) bool {
	var reports [2]admin.Report
	err := a.each([]*model.Member{heir, heir.Shard.Primary}, func(m *model.Member, i int) (err error) {
		target := a.Target(m)
		target.Patience = relayTime
		reports[i], err = a.Valkey.Inspect(ctx, target)
		return err
	})
	return err == nil && plan.StillFit(heir, &reports[0], &reports[1])
}
