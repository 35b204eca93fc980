package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	// gossipPatience is ample time for views to agree.
	gossipPatience = 10 * time.Second
	// disputePatience is how long slots may go unclaimed by the member that others give them to.
	disputePatience = 30 * time.Second
)

var betweenClaims = backoff{first: time.Second, most: 15 * time.Second}

// orphan is a shard's slots that no member which answers has a copy of.
type orphan struct {
	roster *roster
	// owner is nil if nobody remembers which slots the shard had.
	owner *model.Member
	// hope says why they are not given up yet. cause says why they are.
	hope, cause string
}

func (p *planner) findOrphans() {
	for _, owner := range p.Owners {
		if !owner.IsUp() && len(p.copiesOf(owner)) == 0 {
			p.addOrphan(p.rosterOf(owner.Shard), owner)
		}
	}
	if !p.Seeded || len(p.Unowned) == 0 {
		return
	}
	for _, r := range p.rosters {
		if !r.Primary.Owns() {
			p.addOrphan(r, nil)
		}
	}
}

func (p *planner) addOrphan(r *roster, owner *model.Member) {
	o := orphan{roster: r, owner: owner, cause: fmt.Sprintf("every copy of shard %d is dead", r.Index)}
	holders := model.Where(r.Members, mayHoldData)
	if owner != nil && owner.Node == nil {
		holders = append(holders, owner)
	}
	wholeShard := owner == nil || owner.Leads()
	if !wholeShard {
		holders = []*model.Member{owner}
	}
	catchingUp := model.First(holders, func(m *model.Member) bool { return m.IsUp() && (m.Report.Loading || len(m.Line.Slots) > 0) })
	silent := model.Where(holders, (*model.Member).Silent)
	doubtful := model.First(silent, func(m *model.Member) bool { return m.Health == model.Unreachable || m.Vouched })

	switch {
	case !wholeShard && !p.lasted("stranded/"+owner.Name, "", gossipPatience):
		o.hope = "its new primary may yet learn of slots " + owner.Slots.String()
	case catchingUp != nil:
		o.hope = "its primary is down, but " + catchingUp.Name + " may have a copy"
	case doubtful != nil:
		o.hope = "the operator cannot reach " + doubtful.Name + ", which may well be running: " + doubtful.Trouble
	case len(silent) > 0 && !p.lasted(shardKey("abandon", r.Index), "", p.AbandonAfter):
		o.hope = fmt.Sprintf("every copy is lost, but one may return within abandonShardAfter (%s: %s)", silent[0].Name, silent[0].Trouble)
	case len(silent) > 0:
		o.cause = fmt.Sprintf("every copy of shard %d was lost for %s", r.Index, p.AbandonAfter)
	}
	if wholeShard {
		r.awaited, r.abandoned = o.hope != "", o.hope == ""
	}
	if r.abandoned {
		r.present = model.Where(r.present, func(m *model.Member) bool { return !slices.Contains(silent, m) })
	}
	p.orphans = append(p.orphans, o)
}

// mayHoldData is false only for a member that has never been seen to replicate or to own slots.
func mayHoldData(m *model.Member) bool {
	return m.ID != "" && (!m.Joining() || m.Line.Replica || len(m.Line.Slots) > 0 ||
		m.Node.Labels[v1alpha1.LabelRole] == v1alpha1.RoleReplica)
}

// restartSlots gives slots that have lost every copy to an empty primary, so that they are served again.
func (p *planner) restartSlots() {
	var lost admin.Slots
	var causes []string
	var heirs []*model.Member
	var shares []admin.Slots
	give := func(heir *model.Member, slots admin.Slots) {
		if heir != nil && len(slots) > 0 && !slices.Contains(heirs, heir) {
			heirs, shares = append(heirs, heir), append(shares, slots)
		}
	}
	unownedHope := false
	for _, o := range p.orphans {
		if o.hope != "" {
			p.blocked("shard %d is left as it is: %s", o.roster.Index, o.hope)
			unownedHope = unownedHope || o.owner == nil
		} else if o.owner != nil {
			lost, causes = lost.Union(o.owner.Slots), append(causes, o.cause)
			give(p.heirOf(o.roster), o.owner.Slots)
		}
	}
	if p.Seeded && len(p.Unowned) > 0 && !unownedHope {
		lost, causes = lost.Union(p.Unowned), append(causes, "no member that is left owns them")
		p.shareUnowned(give)
	}
	if len(lost) == 0 {
		p.settleDispute()
		return
	}

	tried := p.recall(p.rule)
	if len(heirs) == 0 || !p.due(tried, betweenClaims) {
		p.await("slots %s wait for a new primary: %s", lost, some(causes, "; "))
		return
	}
	step := Step{
		Action: RestartSlots{shares}, Members: heirs, Warning: true, attempts: []v1alpha1.Timer{p.another(tried)},
		Reason: fmt.Sprintf("slots %s start empty on %s: %s", lost, names(heirs), some(causes, "; ")),
	}
	// Shards that died together are one loss, though their heirs come up one by one.
	if known := p.Cluster.Status.LastDataLoss; tried.Attempts == 0 || known == nil || len(lost.Without(parseSlots(known.Slots))) > 0 {
		step.Loss = &v1alpha1.DataLoss{Time: metav1.NewTime(p.Now.Truncate(time.Second)), Slots: lost.String(), Reason: some(causes, "; ")}
	}
	p.act(step)
}

// heirOf picks the member of the shard that is to take slots without their data, or nil.
func (p *planner) heirOf(r *roster) *model.Member {
	if r.Primary.IsUp() && r.Primary.Owns() {
		return r.Primary
	}
	able := model.Where(r.present, func(m *model.Member) bool {
		followed := model.First(p.Members, m.Follows)
		// Its claim must carry a later epoch than any that the others have seen.
		unmet := func(other *model.Member) bool {
			return other.IsUp() && !other.Failed && other.Report.Cluster.SlotsAssigned > 0 && other.Present() && !m.Knows(other)
		}
		return m.IsUp() && admitted(m) && !followed.IsUp() && (!m.Line.Replica || p.safeToTakeOver(m, nil)) &&
			model.First(p.Members, unmet) == nil
	})
	if len(able) == 0 {
		return nil
	}
	return slices.MinFunc(able, func(a, b *model.Member) int {
		return cmp.Or(model.Prefer(a.Leads(), b.Leads()), model.Prefer(a.Line.Replica, b.Line.Replica), model.Prefer(a.Founder(), b.Founder()))
	})
}

// shareUnowned splits the unowned slots between the shards that have none, or else gives them to the smallest.
func (p *planner) shareUnowned(give func(*model.Member, admin.Slots)) {
	rest, waiting := p.Unowned, p.ShardCount
	for _, r := range p.rosters {
		if r.Primary.Owns() {
			waiting--
		}
	}
	if owners := model.Where(p.Owners, (*model.Member).IsUp); waiting <= 0 && len(owners) > 0 {
		give(slices.MinFunc(owners, func(a, b *model.Member) int { return a.Slots.Count() - b.Slots.Count() }), rest)
	}
	for _, r := range p.rosters {
		if waiting > 0 && !r.Primary.Owns() && len(r.present) > 0 {
			share := rest.Lowest((rest.Count() + waiting - 1) / waiting)
			give(p.heirOf(r), share)
			rest, waiting = rest.Without(share), waiting-1
		}
	}
}

// settleDispute has a shard claim the slots that others give to it while it does not itself,
// as after a DELSLOTS by hand.
func (p *planner) settleDispute() {
	if len(p.Disputed) == 0 {
		return
	}
	p.wait("members disagree on who owns slots %s", p.Disputed)
	if !p.lasted(model.DisputeTimer, "", disputePatience) {
		return
	}
	for _, viewer := range p.Members {
		for _, m := range p.Members {
			line := viewer.View.Find(m.ID)
			if line == nil || !m.Shard.Primary.IsUp() {
				continue
			}
			if slots := line.Slots.Intersect(p.Disputed); len(slots) > 0 {
				p.act(Step{
					Action: RestartSlots{[]admin.Slots{slots}}, Members: []*model.Member{m.Shard.Primary}, Warning: true,
					Reason: fmt.Sprintf("%s claims slots %s, which others give to its shard", m.Shard.Primary.Name, slots),
				})
				return
			}
		}
	}
}
