package plan

import (
	"fmt"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// disputePatience is how long slots may go unclaimed by the member that others give them to.
const disputePatience = 30 * time.Second

// settleDispute has a shard claim the slots that others give to it while it does not itself,
// as after a DELSLOTS by hand.
func (p *planner) settleDispute() {
	if len(p.Disputed) == 0 {
		return
	}
	p.poll("members disagree on who owns slots %s", p.Disputed)
	if !p.lasted(model.DisputeTimer, "", disputePatience) {
		return
	}
	for _, viewer := range p.Members {
		for _, m := range p.Members {
			line := viewer.View.Find(m.ID)
			if line == nil {
				continue
			}
			if slots := line.Slots.Intersect(p.Disputed); len(slots) > 0 && p.reclaim(m.Shard, slots) {
				return
			}
		}
	}
}

// reclaim has a shard claim slots, and reports whether one of its members can.
func (p *planner) reclaim(shard *model.Shard, slots admin.Slots) bool {
	claimant := shard.Primary
	// Its primary may have dropped all its slots, for a claim whose maker has ended since.
	if claimant == nil && model.First(shard.Members, silentCopy) == nil {
		claimant = p.claimantOf(p.rosterOf(shard))
	}
	if !claimant.IsUp() {
		return false
	}
	step := Step{
		Action: RestartSlots{[]admin.Slots{slots}}, Members: []*model.Member{claimant}, Warning: true,
		Reason: fmt.Sprintf("%s claims slots %s, which others give to its shard", claimant.Name, slots),
	}
	if !claimant.Leads() && claimant.Report.Keys == 0 {
		step.Loss = p.lossOf(slots, fmt.Sprintf("shard %d gave them up to a member that is gone", shard.Index))
	}
	p.act(step)
	return true
}
