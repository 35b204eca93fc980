package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

var betweenBids = backoff{first: time.Second, most: time.Minute}

// A replica that was elected out of sight has a later epoch than the primary that goes on serving. Its claim would win
// whenever it was heard, and the shard would lose all that it had acknowledged since. So that primary is given a later one still.
// A shard's bid is a timer whose subject is the least epoch that will do.

func bidKey(shard *model.Shard) string { return shardKey("outbid", shard.Index) }

func (f *facts) bid(shard *model.Shard, epoch uint64) v1alpha1.Timer {
	return v1alpha1.Timer{Key: bidKey(shard), Subject: strconv.FormatUint(epoch, 10), Time: f.stamp()}
}

// epochOf is 0 if there is no bid.
func epochOf(bid v1alpha1.Timer) uint64 {
	epoch, _ := strconv.ParseUint(bid.Subject, 10, 64)
	return epoch
}

// pastAnyEpoch is for a rival of whose epoch nothing is known. The clock is past them all.
func (f *facts) pastAnyEpoch() uint64 { return uint64(f.Now.UnixMilli()) }

// pastEpochsOf is the time at which a member was lost, which no epoch of its side can be past. A newcomer may have brought that in already.
func (f *facts) pastEpochsOf(m *model.Member) uint64 {
	if lost := f.record(lostKey(m)); !lost.Time.IsZero() {
		return uint64(lost.Time.UnixMilli())
	}
	return f.pastAnyEpoch()
}

// ledUnheard reports whether the operator has seen a member lead its shard, or has told it to, though the members
// that answer know it as a replica. Their primary is then one that it replaced, and that has come back.
func ledUnheard(m *model.Member) bool {
	return m.Line.Replica && m.Node.Labels[v1alpha1.LabelRole] == v1alpha1.RolePrimary
}

// bidsAgainst is for a member that is given up, and may have led its shard.
func (p *planner) bidsAgainst(m *model.Member) []v1alpha1.Timer {
	if m.Copy != model.Unknown || m.Line.ID != "" && !ledUnheard(m) {
		return p.bidsAgainstRival(m)
	}
	return []v1alpha1.Timer{p.bid(m.Shard, p.pastAnyEpoch())}
}

// bidsOf is for members that are given the slots of a silent copy. A newcomer has started with a late epoch, and a primary has not.
func (f *facts) bidsOf(claimants []*model.Member) (bids []v1alpha1.Timer) {
	if f.silentOrphan() == nil {
		return nil
	}
	for _, m := range model.Where(claimants, (*model.Member).Owns) {
		bids = append(bids, f.bid(m.Shard, f.pastAnyEpoch()))
	}
	return bids
}

// silentOrphan returns a shard whose slots have no copy that answers, but one that may run, or nil.
func (f *facts) silentOrphan() *roster {
	for _, o := range f.orphans {
		if model.First(o.roster.Members, silentCopy) != nil {
			return o.roster
		}
	}
	return nil
}

// rivalEpoch is the least epoch that would beat a silent member which may yet take the shard's slots, or 0 if there is none.
func (f *facts) rivalEpoch(r *roster, lostPrimaries []*model.Member) uint64 {
	unheard := func(m *model.Member) bool { return m.Present() && m.Silent() }
	tied := func(m *model.Member) bool { return m.Line.Epoch == r.Primary.Line.Epoch }
	switch electable := model.First(r.Members, f.electableByDeposed); {
	// The primary has heard of the epoch that a hand-over's election was held in.
	case f.askedToHandOver(r.Shard) && model.First(r.Members, unheard) != nil:
		return r.Primary.Report.Cluster.CurrentEpoch
	case electable != nil:
		return f.pastEpochsOf(electable)
	// It is back just after a vote against it. The others have heard of that epoch, if it has not.
	case f.askedToReplace(r.Primary) && model.First(r.Members, unheard) != nil && model.First(r.Members, ledUnheard) == nil:
		return slices.MaxFunc(f.Members, func(a, b *model.Member) int {
			return cmp.Compare(a.Report.Cluster.CurrentEpoch, b.Report.Cluster.CurrentEpoch)
		}).Report.Cluster.CurrentEpoch
	// A primary that finds its epoch taken when it returns takes the latest, and beats whoever has its slots by then.
	case r.Primary.IsUp() && r.Primary.Owns() && model.First(lostPrimaries, tied) != nil:
		return r.Primary.Line.Epoch + 1
	}
	return 0
}

// askedToReplace reports whether a replica was told to take over from a primary that answers again.
func (f *facts) askedToReplace(primary *model.Member) bool {
	if !primary.IsUp() {
		return false
	}
	asked := f.record(promoteKey(primary.Shard))
	return asked.Subject == primary.Name && asked.Attempts > 0
}

// openBid returns the shard's bid and its epoch, which is 0 unless its primary has yet to reach that.
func (p *planner) openBid(r *roster, lostPrimaries []*model.Member) (v1alpha1.Timer, uint64) {
	bid := p.record(bidKey(r.Shard))
	if bid.Subject == "" {
		bid = p.bid(r.Shard, p.rivalEpoch(r, lostPrimaries))
	}
	epoch := epochOf(bid)
	if epoch == 0 || r.Primary.Owns() && r.Primary.Line.Epoch >= epoch || r.state == closing && p.Mapped() || p.Now.Sub(bid.Time.Time) > rememberFor {
		return bid, 0
	}
	p.kept = append(p.kept, bid)
	return bid, epoch
}

// electableByDeposed reports whether a lost replica may be with enough primaries that do not know they were
// replaced to be elected by them. While most of the real ones are silent, it may be its side that rightly serves.
func (f *facts) electableByDeposed(m *model.Member) bool {
	voter := func(m *model.Member) bool { return silentCopy(m) && !m.Line.Replica }
	return silentCopy(m) && m.Line.Replica && model.FindTimer(f.Cluster, lostKey(m)) != nil &&
		model.Count(f.Members, voter) > len(f.Owners)/2 && !f.majority((*model.Member).Silent)
}

// outbid raises the epochs of primaries that may have a rival, one at a time so that no two take the same.
func (p *planner) outbid() {
	p.outbidSilentCopies()
	if len(p.Cluster.Status.Timers) == 0 {
		return
	}
	lostPrimaries := model.Where(p.Members, lostPrimary)
	for _, r := range p.rosters {
		bid, epoch := p.openBid(r, lostPrimaries)
		switch primary := r.Primary; {
		case epoch == 0 || !primary.IsUp() || !primary.Owns():
		case primary.Report.Cluster.CurrentEpoch < epoch:
			p.bringEpochIn(r, epoch)
		// It would win back what is rightly changing hands.
		case p.handingOver(r.Shard) && !p.wonUnheard(r) || p.slotsMove(r.Shard) || primary.Repute == model.Failed:
			p.poll("shard %d: %s is to take a later epoch, once no slot of its is changing hands", r.Index, primary.Name)
		case p.due(bid, betweenBids):
			p.act(Step{
				Action: RaiseEpoch{}, Members: []*model.Member{primary}, attempts: []v1alpha1.Timer{p.another(bid)},
				Reason: fmt.Sprintf("shard %d: %s takes a later epoch, so that no replica which was elected out of sight can take its slots", r.Index, primary.Name),
			})
		}
	}
}

// winnerPatience is how long the winner of a hand-over may take to be heard. A second later its primary serves again.
const winnerPatience = 4 * time.Second

// wonUnheard reports whether a hand-over's election has been held, and only a silent member can have won it.
// The primary must have the later epoch before it acknowledges a write, or that member's return would undo it.
func (f *facts) wonUnheard(r *roster) bool {
	holdsLatest := func(m *model.Member) bool { return m.Line.Epoch >= r.Primary.Report.Cluster.CurrentEpoch }
	return f.askedToHandOver(r.Shard) && !f.within(handOverKey(r.Shard), winnerPatience) &&
		model.First(r.Members, silentCopy) != nil && model.First(f.Members, holdsLatest) == nil
}

// bringEpochIn gives the epoch to a newcomer, from which the others learn it. Valkey lets only a server that has met nobody choose one.
func (p *planner) bringEpochIn(r *roster, epoch uint64) {
	if model.First(p.Members, func(m *model.Member) bool { return m.Report.Cluster.CurrentEpoch >= epoch }) != nil {
		p.decision.Poll = true
		return
	}
	p.startLate(epoch, fmt.Sprintf("shard %d can outbid a replica which was elected out of sight", r.Index))
}

// outbidSilentCopies prepares for slots to start empty. Their claim must beat any that a silent copy returns with,
// though whoever makes it may have met others by then, and none of them has heard of that copy's epoch.
func (p *planner) outbidSilentCopies() {
	if r := p.silentOrphan(); r != nil {
		p.startLate(p.pastAnyEpoch(), fmt.Sprintf("no silent copy of shard %d can take its slots back if they start empty", r.Index))
	}
}

func (p *planner) startLate(epoch uint64, purpose string) {
	if m := model.First(p.Members, func(m *model.Member) bool { return m.Alone() && m.Line.Epoch == 0 }); m != nil {
		p.act(Step{
			Action: RaiseEpoch{To: epoch}, Members: []*model.Member{m},
			Reason: m.Name + " starts with a late epoch, so that " + purpose,
		})
	}
}
