package plan

import (
	"cmp"
	"fmt"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	// electionPatience is how long Valkey's own election may take after a primary has been failed.
	electionPatience = 15 * time.Second
	// siblingPatience is how long a promotion waits for a replica that may be further ahead.
	siblingPatience = 10 * time.Second
	// votesBeforeTakeover spans a node timeout, by when a replica that is cut off knows it.
	votesBeforeTakeover = 4
	// quietLink is how long a replica that suspects its primary must also have heard nothing.
	// A link to a host that has vanished shows as up for a minute.
	quietLink = 5 * time.Second
)

var (
	betweenPromotions = backoff{first: 2 * time.Second, most: 2 * time.Second}
	// afterStanding lets a replica that was asked to stand for election raise its epoch.
	afterStanding = backoff{first: 200 * time.Millisecond, most: 200 * time.Millisecond}
)

// promoteReplicas gives the slots of primaries that are down to their most advanced replicas.
func (p *planner) promoteReplicas() {
	var b batch
	var promotions []Promotion
	for _, primary := range p.Owners {
		if primary.IsUp() {
			p.awaitService(primary)
			continue
		}
		copies := p.copiesOf(primary)
		if len(copies) == 0 {
			continue
		}
		tried := p.resume(promoteKey(primary.Shard), primary.Name)
		promotion, ok := p.choosePromotion(primary, copies, tried.Attempts)
		if !ok || promotion.Mode == admin.Takeover && (p.clearRivals() || p.clearLostSiblings(primary)) {
			continue
		}
		pace := betweenPromotions
		if promotion.Fence != nil && tried.Attempts == 1 {
			pace = afterStanding
		}
		if !p.due(tried, pace) {
			p.poll("shard %d: %s has been asked to take over", primary.Shard.Index, promotion.Replica.Name)
			continue
		}
		how := "by vote"
		if promotion.Mode == admin.Takeover {
			how = "by takeover"
		}
		why := primary.Trouble.String()
		if promotion.Witnessed != nil {
			why = p.witnessed(primary).String()
		}
		promotions = append(promotions, promotion)
		attempts := []v1alpha1.Timer{p.another(tried)}
		// It may have taken slots out of sight, under an epoch that nobody here has heard of.
		if promotion.Fence != nil && (model.Count(p.Members, lostPrimary) > 1 || model.FindTimer(p.Cluster, moveSlotsRule) != nil) {
			attempts = append(attempts, p.bid(primary.Shard, p.pastAnyEpoch()))
		}
		b.add(promotion.Replica, fmt.Sprintf("shard %d: %s replaces primary %s %s: %s",
			primary.Shard.Index, promotion.Replica.Name, primary.Name, how, why), attempts...)
	}
	if len(promotions) > 0 {
		step := b.step(Promote{promotions})
		step.Warning = true
		p.act(step)
	}
}

func promoteKey(shard *model.Shard) string { return shardKey("promote", shard.Index) }

func lostPrimary(m *model.Member) bool {
	return m.Health == model.Lost && !m.Line.Replica && m.Copy.Possible()
}

// awaitService notes a primary that answers the operator, but refuses clients or is shunned by its peers.
func (p *planner) awaitService(primary *model.Member) {
	switch {
	case primary.Repute == model.Failed:
		p.poll("shard %d: the other members cannot reach primary %s", primary.Shard.Index, primary.Name)
	case !primary.Report.Cluster.OK && p.TargetSpec == nil && p.Served():
		p.poll("shard %d: primary %s does not find the cluster up yet", primary.Shard.Index, primary.Name)
	// Until it is, its name does not resolve.
	case !primary.Ready && primary.Present() && p.TargetSpec == nil:
		p.wait("shard %d: the pod of primary %s is not ready yet", primary.Shard.Index, primary.Name)
	}
}

// copiesOf lists the replicas that hold the primary's data. After two failures in a row a
// replica may still follow the primary before it.
func (f *facts) copiesOf(primary *model.Member) []*model.Member {
	return model.Where(primary.Shard.Members, func(m *model.Member) bool {
		if !m.Copy.Promotable() {
			return false
		}
		followed := model.First(f.Members, m.Follows)
		// It holds no more than a sibling that took over with no slot, and would win as little.
		if followed.IsUp() && !followed.Line.Replica && len(followed.Line.Slots) == 0 && m.Report.Replication.LinkUp {
			return false
		}
		return m.Follows(primary) || primary.Leads() && (followed == nil || followed.Shard == m.Shard && !followed.Owns())
	})
}

// choosePromotion says who is to replace the primary and how, or pauses.
func (p *planner) choosePromotion(primary *model.Member, copies []*model.Member, attempts int32) (Promotion, bool) {
	shard := primary.Shard
	handedOver := p.keep(handOverKey(shard)).Subject
	seen := p.witnessed(primary)
	gone := primary.Health == model.Dead || seen != unproven
	canVote := p.majority(func(m *model.Member) bool {
		return m.IsUp() || !gone && m.Silent() && m.Repute == model.Vouched
	})
	if !gone && primary.Wire.Tripped() {
		p.poll("shard %d: the operator has lost its connection to primary %s, and asks the other members", shard.Index, primary.Name)
	}
	if !gone && p.leaveToValkey(primary, copies, canVote) {
		return Promotion{}, false
	}
	if m := model.First(shard.Members, func(m *model.Member) bool { return m.IsUp() && m.Report.Loading }); m != nil {
		p.poll("shard %d: its primary is down, and %s is loading what may be the newest copy", shard.Index, m.Name)
		return Promotion{}, false
	}
	// If the primary died as it won, the one before it has yet to step down, and has every write.
	before := model.First(shard.Members, func(m *model.Member) bool { return m.IsUp() && len(m.Line.Slots.Intersect(primary.Slots)) > 0 })
	if before != nil && !p.lasted(shardKey("step-down", shard.Index), primary.Name, gossipPatience) {
		p.poll("shard %d: its primary is down, and %s has yet to learn that it was replaced", shard.Index, before.Name)
		return Promotion{}, false
	}
	unheard := model.Where(shard.Members, func(m *model.Member) bool {
		return m != primary && m.Health == model.Unreachable && m.Copy.Possible()
	})
	if len(unheard) > 0 && !p.lasted(shardKey("sibling", shard.Index), primary.Name, siblingPatience) {
		p.poll("shard %d: its primary is down, and %s may hold the newest copy but does not answer", shard.Index, names(unheard))
		return Promotion{}, false
	}

	// A primary that was voted out counts writes that its shard never had, and lacks those of its successor.
	deposed := func(m *model.Member) bool { return !m.Report.Replication.EverLinked && m.Name != handedOver }
	// A replica with no stream to resume, which Valkey shows as offset 1, has at most a snapshot of that one.
	adrift := func(m *model.Member) bool { return m.Report.Replication.Offset <= 1 }
	candidate := slices.MinFunc(copies, func(a, b *model.Member) int {
		return cmp.Or(
			model.Prefer(!p.cutOff(a), !p.cutOff(b)),
			model.Prefer(!adrift(a), !adrift(b)),
			model.Prefer(!deposed(a), !deposed(b)),
			// An earlier primary's offsets may count another stream.
			model.Prefer(a.Follows(primary), b.Follows(primary)),
			cmp.Compare(b.Report.Replication.Offset, a.Report.Replication.Offset),
			model.Prefer(a.Present(), b.Present()),
			cmp.Compare(p.primariesIn(a.Zone, shard), p.primariesIn(b.Zone, shard)),
		)
	})
	promotion := Promotion{Replica: candidate, Mode: admin.Force}
	if !candidate.Follows(primary) && credits(candidate, primary) {
		promotion.Follow = primary
	}
	if seen != unproven {
		promotion.Witnessed = primary
	}
	// Attempts may be from an earlier outage, so the time that they take must have been seen to pass too.
	if canVote && (!p.lasted(shardKey("votes", shard.Index), primary.Name, votesBeforeTakeover*betweenPromotions.most) || attempts < votesBeforeTakeover) {
		return promotion, true
	}
	if primary.Health == model.Unreachable && seen != processEnded || !p.safeToTakeOver(promotion, unheard) {
		return promotion, true
	}
	// A takeover keeps the replica's own epoch, which Valkey does not show, if that is the highest. If it is the
	// primary's too, that may win its slots back on its return. An election raises the highest, even one that fails.
	if primary.Health == model.Lost && attempts == 0 && candidate.Report.Cluster.CurrentEpoch <= primary.Line.Epoch {
		return promotion, true
	}
	promotion.Mode = admin.Takeover
	if primary.Health == model.Lost {
		promotion.Fence = primary
	}
	return promotion, true
}

// credits reports whether the viewer knows the other as an owner of slots.
func credits(viewer, other *model.Member) bool {
	line := viewer.View.Find(other.ID)
	return line != nil && len(line.Slots) > 0
}

// leaveToValkey pauses and returns true, unless a primary that may still run has to be replaced by the operator.
func (p *planner) leaveToValkey(primary *model.Member, copies []*model.Member, canVote bool) bool {
	index := primary.Shard.Index
	linked := func(m *model.Member) bool {
		link := m.Report.Replication
		return m.Follows(primary) && link.LinkUp && (!m.Suspects(primary) || link.Silence < quietLink)
	}
	switch {
	case model.First(copies, linked) != nil:
		p.wait("shard %d: primary %s still has its replicas, but %s", index, primary.Name, primary.Trouble)
	case canVote && (primary.Repute != model.Failed || !p.lasted(shardKey("election", index), primary.Name, electionPatience)):
		p.wait("shard %d: Valkey is left to elect a replica in place of %s: %s", index, primary.Name, primary.Trouble)
	case !canVote && primary.Health != model.Lost:
		p.wait("shard %d: primary %s does not answer, but Kubernetes says that it runs", index, primary.Name)
	default:
		return false
	}
	return true
}

// safeToTakeOver checks what the voters would have: that the candidate claims no slots which have
// moved on, and that no sibling can have won an election out of sight.
func (f *facts) safeToTakeOver(promotion Promotion, unheard []*model.Member) bool {
	candidate, replaced := promotion.Replica, promotion.Replica.Line.Primary
	if promotion.Follow != nil {
		replaced = promotion.Follow.ID
	}
	if followed := candidate.View.Find(replaced); followed != nil {
		robbed := func(m *model.Member) bool {
			return (m.IsUp() || m.Shard != candidate.Shard) && len(m.Slots.Intersect(followed.Slots)) > 0
		}
		if model.First(f.Owners, robbed) != nil {
			return false
		}
	}
	electable := f.majority(func(m *model.Member) bool { return m.Health != model.Dead })
	return !electable || model.First(unheard, func(m *model.Member) bool { return m.Repute != model.Vouched }) == nil
}

// majority reports whether more than half of the primaries with slots are counted.
func (f *facts) majority(counted func(*model.Member) bool) bool {
	return model.Count(f.Owners, counted) > len(f.Owners)/2
}

// cutOff reports whether the member has lost sight of a primary that is up.
func (f *facts) cutOff(m *model.Member) bool {
	return m.Report.Cluster.Suspects > 0 &&
		model.First(f.Owners, func(owner *model.Member) bool {
			return owner.IsUp() && owner.Repute != model.Failed && m.Suspects(owner)
		}) != nil
}
