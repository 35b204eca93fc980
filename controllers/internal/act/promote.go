package act

import (
	"context"
	"errors"
	"fmt"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/plan"
)

// epochPolls bounds how long a takeover waits to hear of the one before it, which takes about a millisecond.
const epochPolls = 8

// promoteAll asks for votes side by side, and for takeovers in turn. Two at one instant take the same epoch, and one
// of them then takes the next without telling anyone. If it is cut off just then, it ties with whoever replaces it.
func (a Actor) promoteAll(ctx context.Context, promotions []plan.Promotion) error {
	var lines [][]plan.Promotion
	var takeovers []plan.Promotion
	for _, promotion := range promotions {
		if promotion.Mode == admin.Takeover {
			takeovers = append(takeovers, promotion)
		} else {
			lines = append(lines, []plan.Promotion{promotion})
		}
	}
	if len(takeovers) > 0 {
		lines = append(lines, takeovers)
	}
	return a.times(len(lines), func(i int) error { return a.promoteInTurn(ctx, lines[i]) })
}

func (a Actor) promoteInTurn(ctx context.Context, promotions []plan.Promotion) (errs error) {
	var last *model.Member
	for _, promotion := range promotions {
		if last != nil {
			a.awaitEpoch(ctx, promotion.Replica, last)
		}
		if err := a.promote(ctx, promotion); err != nil {
			errs = errors.Join(errs, fmt.Errorf("%s: %w", promotion.Replica.Name, err))
		} else {
			last = promotion.Replica
		}
	}
	return errs
}

// awaitEpoch gives the viewer a moment to hear that the other has taken over. Its slots matter more, so it waits no longer.
func (a Actor) awaitEpoch(ctx context.Context, viewer, other *model.Member) {
	for range epochPolls {
		if leads, err := a.listsAsOwner(ctx, viewer, other); leads || err != nil {
			return
		}
		a.Pacer.Sleep(relayPoll / 2)
	}
}

// ErrOvertaken is the failure of an action that events have made needless.
var ErrOvertaken = errors.New("its shard has changed meanwhile")

var errUnwitnessed = errors.New("the primary's host has answered since, or the evidence has grown old")

func (a Actor) promote(ctx context.Context, promotion plan.Promotion) error {
	if promotion.Fence != nil {
		if err := a.fence(ctx, promotion); err != nil {
			return err
		}
	}
	// The replica answered before the wait for its primary ran out. If it has been elected since, or
	// follows a sibling that was, the order would force a working primary out.
	now, err := a.Valkey.Inspect(ctx, a.Target(promotion.Replica))
	if err != nil {
		return err
	}
	if now.Replication.PrimaryHost != promotion.Replica.Report.Replication.PrimaryHost {
		return ErrOvertaken
	}
	if gone := promotion.Witnessed; gone != nil && a.Wire(gone.ID) != gone.Wire {
		return errUnwitnessed
	}
	if promotion.Follow != nil {
		if err := a.Valkey.Replicate(ctx, a.Target(promotion.Replica), promotion.Follow.ID); err != nil {
			return err
		}
	}
	return a.Valkey.Failover(ctx, a.Target(promotion.Replica), promotion.Mode)
}

// fence prepares for the return of a primary that may still run. Its successor is put on record
// as the primary first, since it may fall silent before any pass has seen it lead.
func (a Actor) fence(ctx context.Context, promotion plan.Promotion) error {
	record := promotion.Replica.Node.DeepCopy()
	metav1.SetMetaDataLabel(&record.ObjectMeta, v1alpha1.LabelRole, v1alpha1.RolePrimary)
	if err := a.Kube.Relabel(ctx, promotion.Replica.Node, record); err != nil {
		return err
	}
	return a.deletePod(ctx, promotion.Fence)
}
