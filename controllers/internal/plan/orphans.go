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

// gossipPatience is ample time for views to agree.
const gossipPatience = 10 * time.Second

var betweenClaims = backoff{first: time.Second, most: 15 * time.Second}

// orphan is a shard's slots that no member which answers has a copy of.
type orphan struct {
	roster *roster
	// owner is nil if nobody remembers which slots the shard had.
	owner *model.Member
	// hope says why they are not given up yet. cause says why they are.
	hope  *pause
	cause string
}

func ownerless(o orphan) bool { return o.owner == nil }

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
	holders := model.Where(r.Members, func(m *model.Member) bool { return m.Copy.Possible() })
	if owner != nil && owner.Node == nil {
		holders = append(holders, owner)
	}
	wholeShard := owner == nil || owner.Leads()
	if !wholeShard {
		holders = []*model.Member{owner}
	}
	// One that never met the dead member which overruled it is never told to step down.
	catchingUp := model.First(holders, func(m *model.Member) bool {
		return m.IsUp() && (m.Report.Loading || len(m.Line.Slots) > 0 && (m.Repute != model.Vouched || !p.lasted("unaware/"+m.Name, "", disputePatience)))
	})
	silent := model.Where(holders, (*model.Member).Silent)
	doubtful := model.First(silent, func(m *model.Member) bool { return m.Health == model.Unreachable || m.Repute == model.Vouched })

	hope := func(why string) *pause { return byPeople.because("shard %d is left as it is: %s", r.Index, why) }
	switch {
	case !wholeShard && !p.lasted("stranded/"+owner.Name, "", gossipPatience):
		o.hope = hope("its new primary may yet learn of slots " + owner.Slots.String())
	case catchingUp != nil:
		o.hope = hope("its primary is down, but " + catchingUp.Name + " may have a copy")
	case doubtful != nil:
		o.hope = hope("the operator cannot reach " + doubtful.Name + ", which may well be running: " + doubtful.Trouble.String())
	case len(silent) > 0 && !p.lasted(shardKey("abandon", r.Index), "", p.AbandonAfter):
		o.hope = hope(fmt.Sprintf("every copy is lost, but one may return within abandonShardAfter (%s: %s)", silent[0].Name, silent[0].Trouble))
	case len(silent) > 0:
		o.cause = fmt.Sprintf("every copy of shard %d was lost for %s", r.Index, p.AbandonAfter)
	}
	if wholeShard && o.hope != nil {
		r.state = lost
	} else if wholeShard {
		r.state = abandoned
	}
	if r.state == abandoned {
		r.present = model.Where(r.present, func(m *model.Member) bool { return !slices.Contains(silent, m) })
	}
	p.orphans = append(p.orphans, o)
}

// restartSlots gives slots that have lost every copy to an empty primary, so that they are served again.
func (p *planner) restartSlots() {
	var gone admin.Slots
	var causes []string
	var claimants []*model.Member
	var shares []admin.Slots
	give := func(claimant *model.Member, slots admin.Slots) {
		if claimant != nil && len(slots) > 0 && !slices.Contains(claimants, claimant) {
			claimants, shares = append(claimants, claimant), append(shares, slots)
		}
	}
	unownedHope := false
	for _, o := range p.orphans {
		if p.pausedBy(o.hope) {
			// Those with no owner come last. If there is none, the slots may have moved, unheard, to a shard that is silent.
			unownedHope = ownerless(o) || !slices.ContainsFunc(p.orphans, ownerless)
		} else if o.owner != nil {
			gone, causes = gone.Union(o.owner.Slots), append(causes, o.cause)
			give(p.claimantOf(o.roster), o.owner.Slots)
		}
	}
	if p.Seeded && len(p.Unowned) > 0 && !unownedHope {
		gone, causes = gone.Union(p.Unowned), append(causes, "no member that is left owns them")
		p.shareUnowned(give)
	}
	if len(gone) == 0 {
		p.settleDispute()
		return
	}

	tried := p.keep(p.rule)
	if p.clearRivals() {
		return
	}
	if len(claimants) == 0 || !p.due(tried, betweenClaims) {
		p.wait("slots %s wait for a new primary: %s", gone, some(causes, "; "))
		return
	}
	step := Step{
		Action: RestartSlots{shares}, Members: claimants, Warning: true, attempts: append([]v1alpha1.Timer{p.another(tried)}, p.bidsOf(claimants)...),
		Reason: fmt.Sprintf("slots %s start empty on %s: %s", gone, names(claimants), some(causes, "; ")),
	}
	// Shards that died together are one loss, though their claimants come up one by one.
	if known := p.Cluster.Status.LastDataLoss; tried.Attempts == 0 || known == nil || len(gone.Without(parseSlots(known.Slots))) > 0 {
		step.Loss = p.lossOf(gone, some(causes, "; "))
	}
	p.act(step)
}

func (f *facts) lossOf(slots admin.Slots, reason string) *v1alpha1.DataLoss {
	return &v1alpha1.DataLoss{Time: metav1.NewTime(f.Now.Truncate(time.Second)), Slots: slots.String(), Reason: reason}
}

// claimantOf picks the member of the shard that is to take slots without their data, or nil.
func (f *facts) claimantOf(r *roster) *model.Member {
	if r.Primary.IsUp() && r.Primary.Owns() {
		return r.Primary
	}
	able := model.Where(r.present, func(m *model.Member) bool {
		followed := model.First(f.Members, m.Follows)
		// Its claim must carry a later epoch than any that the others have seen.
		unmet := func(other *model.Member) bool {
			return other.IsUp() && other.Repute != model.Failed && other.Report.Cluster.SlotsAssigned > 0 && other.Present() && !m.Knows(other)
		}
		return m.IsUp() && prepared(m) && !followed.IsUp() && f.safeToTakeOver(Promotion{Replica: m}, nil) &&
			model.First(f.Members, unmet) == nil
	})
	if len(able) == 0 {
		return nil
	}
	return slices.MinFunc(able, func(a, b *model.Member) int {
		return cmp.Or(
			model.Prefer(len(a.Line.Slots) > 0, len(b.Line.Slots) > 0),
			model.Prefer(a.Leads(), b.Leads()), model.Prefer(a.Line.Replica, b.Line.Replica), model.Prefer(a.Founder(), b.Founder()),
		)
	})
}

// shareUnowned splits the unowned slots between the shards that have none, or else gives them to the smallest.
func (f *facts) shareUnowned(give func(*model.Member, admin.Slots)) {
	rest, waiting := f.Unowned, f.ShardCount
	for _, r := range f.rosters {
		if r.Primary.Owns() {
			waiting--
		}
	}
	if owners := model.Where(f.Owners, (*model.Member).IsUp); waiting <= 0 && len(owners) > 0 {
		give(slices.MinFunc(owners, func(a, b *model.Member) int { return a.Slots.Count() - b.Slots.Count() }), rest)
	}
	for _, r := range f.rosters {
		if waiting > 0 && !r.Primary.Owns() && len(r.present) > 0 {
			share := rest.Lowest((rest.Count() + waiting - 1) / waiting)
			give(f.claimantOf(r), share)
			rest, waiting = rest.Without(share), waiting-1
		}
	}
}
