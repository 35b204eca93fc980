package plan

import (
	"fmt"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// silentCopy reports whether a member that does not answer may still run with its shard's data.
func silentCopy(m *model.Member) bool { return m.Silent() && m.Copy.Possible() }

// rivals lists the replicas that most primaries, cut off together with them, may have elected in
// place of a primary that is up. Once the operator has replaced those primaries, that one serves
// again, and would lose all that it acknowledged to a rival that came back with a later epoch.
func (f *facts) rivals() []*model.Member {
	if !f.mostCutOff() {
		return nil
	}
	return model.Where(f.Members, func(m *model.Member) bool { return silentCopy(m) && outOfSight(m) })
}

// mostCutOff reports whether most primaries may be together behind a cut. One whose pod was deleted there runs on, and votes.
func (f *facts) mostCutOff() bool {
	mayRun := func(m *model.Member) bool { return !m.IsUp() && m.Trouble.Cause != model.Exited }
	return f.majority(mayRun) && model.First(f.Owners, (*model.Member).Silent) != nil
}

func outOfSight(m *model.Member) bool { return m.Shard.Primary.Owns() && m.Shard.Primary.Suspects(m) }

// bidsAgainstRival is for a member that goes while most primaries are silent. If they have elected it, its claim
// outlives it in their views. A sibling that stays may rightly serve on their side, so the bid goes with the last.
func (p *planner) bidsAgainstRival(m *model.Member) []v1alpha1.Timer {
	stays := func(sibling *model.Member) bool {
		return silentCopy(sibling) && !p.overdue(sibling)
	}
	if !p.mostCutOff() || !m.Copy.Possible() || !outOfSight(m) || model.First(m.Shard.Members, stays) != nil {
		return nil
	}
	return []v1alpha1.Timer{p.bid(m.Shard, max(p.pastEpochsOf(m), epochOf(p.record(bidKey(m.Shard)))))}
}

// clearLostSiblings gives up the lost replicas of a primary that is about to be taken over, and
// reports whether there are any. One may have won a hand-over or an election just as it fell
// silent. A takeover cannot outbid an epoch that nobody has heard of, so it would win on its return.
func (p *planner) clearLostSiblings(primary *model.Member) bool {
	var removed batch
	for _, m := range primary.Shard.Members {
		if m.Health == model.Lost && m.Copy.Possible() && p.forgettable(m) {
			removed.add(m, fmt.Sprintf("%s is given up at once, since it may have replaced primary %s out of sight: %s", m.Name, primary.Name, m.Trouble))
		}
	}
	p.propose(&removed, Remove{})
	return len(removed.members) > 0
}

// clearRivals gives rivals up, or waits for that, and reports whether there are any.
func (p *planner) clearRivals() bool {
	var removed batch
	rivals := p.rivals()
	for _, m := range rivals {
		if m.HostSilent && p.forgettable(m) && !ledUnheard(m) {
			removed.add(m, fmt.Sprintf("%s is given up at once, since most primaries are cut off too, and may elect it: %s", m.Name, m.Trouble), p.bid(m.Shard, p.pastAnyEpoch()))
		} else {
			// It may hold writes that its primary lacks, so it gets the time that any replica does.
			p.wait("the primaries that are cut off may have elected %s, so none is replaced until that is back or given up", m.Name)
		}
	}
	p.propose(&removed, Remove{})
	return len(rivals) > 0
}
