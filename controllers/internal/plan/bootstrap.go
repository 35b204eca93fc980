package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// assignSlots gives a new cluster its slots. It starts only once every member runs, so that a
// bootstrap that is stuck can still change shape, and it can be taken up after any write.
func (p *planner) assignSlots() {
	if p.Seeded {
		return
	}
	shards := slices.DeleteFunc(slices.Clone(p.rosters), func(r *roster) bool { return r.fate != staying })
	if len(shards) < p.ShardCount {
		return
	}
	for _, r := range shards {
		down := model.First(r.present, func(m *model.Member) bool { return !m.IsUp() || !prepared(m) })
		if r.Primary == nil || down != nil && (len(p.Owners) == 0 || down.Started()) || len(p.Owners) == 0 && len(r.present) != p.Size() {
			return
		}
	}

	var primaries []*model.Member
	var shares []admin.Slots
	for i, r := range shards {
		share := p.Unowned.Intersect(evenShare(i, len(shards)))
		if len(share) > 0 && r.Primary.IsUp() {
			primaries, shares = append(primaries, r.Primary), append(shares, share)
		}
	}
	if len(primaries) > 0 {
		p.act(Step{
			Action: AssignSlots{shares}, Members: primaries,
			Reason: fmt.Sprintf("every member runs, so %s go to %s", count(p.Unowned.Count(), "slot"), names(primaries)),
		})
	}
}

// evenShare is the range of the i-th of n shards. The lower shards get the odd slots.
func evenShare(i, n int) admin.Slots {
	start := func(i int) int { return i*(admin.SlotCount/n) + min(i, admin.SlotCount%n) }
	return admin.Slots{{First: start(i), Last: start(i+1) - 1}}
}

// parseSlots reads what admin.Slots.String wrote, and skips anything else.
func parseSlots(text string) admin.Slots {
	var ranges []admin.SlotRange
	for part := range strings.SplitSeq(text, ",") {
		from, to, isRange := strings.Cut(part, "-")
		first, err := strconv.Atoi(from)
		last := first
		if isRange && err == nil {
			last, err = strconv.Atoi(to)
		}
		if err == nil {
			ranges = append(ranges, admin.SlotRange{First: first, Last: last})
		}
	}
	return admin.NewSlots(ranges...)
}
