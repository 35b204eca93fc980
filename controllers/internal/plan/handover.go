package plan

import (
	"cmp"
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	// handOverTime is just over the time after which Valkey gives a manual failover up.
	handOverTime = 6 * time.Second
	// mostLag keeps the pause short: writes wait until the replica has caught up.
	mostLag = 8 << 20
)

var (
	betweenHandOvers = backoff{first: handOverTime, most: time.Minute}
	betweenRescues   = backoff{first: 1500 * time.Millisecond, most: handOverTime}
)

func handOverKey(shard *model.Shard) string { return shardKey("hand-over", shard.Index) }

// handingOver reports whether a coordinated failover of the shard may be under way.
func (f *facts) handingOver(shard *model.Shard) bool {
	return shard.Primary != nil && shard.Primary.Report.WritesPaused || f.askedToHandOver(shard)
}

func (f *facts) askedToHandOver(shard *model.Shard) bool {
	asked := f.record(handOverKey(shard))
	return shard.Primary != nil && asked.Subject == shard.Primary.Name && f.within(asked.Key, handOverTime)
}

// handOver moves a primary's shard to a replica, with no write lost.
func (p *planner) handOver(primary *model.Member, why string) {
	var b batch
	p.queueHandOver(&b, primary, why)
	p.proposeRelay(&b)
}

func (p *planner) addHandOver(b *batch, primary *model.Member, why string, pace backoff) {
	shard := primary.Shard
	tried := p.resume(handOverKey(shard), primary.Name)
	replica := p.nextPrimary(primary)
	if replica == nil {
		p.wait("shard %d: %s has no synced replica to hand over to", shard.Index, primary.Name)
	} else if obstacle := p.handOverObstacle(primary, replica); obstacle != nil {
		p.pause(obstacle)
	} else if !p.due(tried, pace) {
		p.poll("shard %d is being handed to %s", shard.Index, replica.Name)
	} else {
		b.add(replica, fmt.Sprintf("shard %d passes from %s to %s: %s", shard.Index, primary.Name, replica.Name, why), p.another(tried))
	}
}

// nextPrimary picks the replica to promote: one that is staying, in the zone with the fewest primaries.
func (f *facts) nextPrimary(primary *model.Member) *model.Member {
	shard := primary.Shard
	able := model.Where(shard.Members, func(m *model.Member) bool {
		return m != primary && m.Present() && m.Synced() && !m.HostSilent && m.Repute != model.Failed
	})
	if len(able) == 0 {
		return nil
	}
	return slices.MinFunc(able, func(a, b *model.Member) int {
		return cmp.Or(
			cmp.Compare(f.causeOf(b), f.causeOf(a)),
			model.Prefer(f.portAwaited(a) == nil, f.portAwaited(b) == nil),
			cmp.Compare(f.primariesIn(a.Zone, shard), f.primariesIn(b.Zone, shard)),
			model.Prefer(a.Zone == primary.Zone, b.Zone == primary.Zone),
		)
	})
}

// handOverObstacle says why a coordinated failover would lose writes, or block them and then do nothing.
func (f *facts) handOverObstacle(primary, replica *model.Member) *pause {
	notYet := func(why string) *pause {
		return byPolling.because("shard %d cannot be handed to %s yet: %s", primary.Shard.Index, replica.Name, why)
	}
	listsReplica := func(viewer *model.Member) bool {
		line := viewer.View.Find(replica.ID)
		return line != nil && line.Primary == primary.ID
	}
	votes := func(voter *model.Member) bool {
		return replica.Knows(voter) && !replica.Suspects(voter) && (voter.IsUp() && listsReplica(voter) || voter.Silent() && voter.Repute == model.Vouched)
	}
	unaware := func(m *model.Member) bool {
		return m.IsUp() && (m == primary || m.Present() && m.Synced() && primary.Present()) && !listsReplica(m)
	}
	tied := func(m *model.Member) bool { return m != primary && m.IsUp() && m.Line.Epoch == primary.Line.Epoch }
	itsIdea := replica.View.Find(primary.ID)
	successor := model.First(primary.Shard.Members, func(m *model.Member) bool { return m.Present() && silentCopy(m) && ledUnheard(m) })
	switch {
	case f.slotsMove(primary.Shard):
		return f.untilEcho(notYet("its slots are on the move"))
	case successor != nil:
		return notYet(successor.Name + " has replaced its primary, and may be back with newer writes")
	case primary.Report.WritesPaused:
		return notYet("its writes are paused")
	case primary.IsUp() && primary.Report.Replication.Offset-replica.Report.Replication.Offset > mostLag:
		return notYet("it is catching up")
	case itsIdea == nil || !itsIdea.Slots.Equal(primary.Slots):
		return notYet("it does not know the shard's slots yet")
	// It would be elected in the epoch that the primary has, or is about to take, and might lose the tie.
	case replica.Report.Cluster.CurrentEpoch < primary.Line.Epoch || primary.Present() && model.First(f.Owners, tied) != nil:
		return notYet("its primary's epoch has yet to settle")
	case model.First(primary.Shard.Members, unaware) != nil || !f.majority(votes):
		return notYet("too few primaries know it as a replica")
	case hasName(replica) && !replica.Ready && primary.Present():
		return notYet("its name does not resolve yet")
	case primary.Present():
		return f.portAwaited(replica)
	}
	return nil
}

// rescuePrimaries hands shards over while their primaries still run, when those are about to stop.
func (p *planner) rescuePrimaries() {
	var handed, cancelled batch
	for _, primary := range p.Owners {
		running := primary.IsUp() || primary.Health == model.Unreachable && primary.Repute == model.Vouched
		if primary.Present() || !running || !primary.Leads() {
			continue
		}
		for _, job := range p.reshape.jobs {
			if job.touches(primary.Shard) && job.source.IsUp() && !slices.Contains(cancelled.members, job.source) {
				cancelled.add(job.source, fmt.Sprintf("shard %d must be handed over now", primary.Shard.Index))
			}
		}
		p.addHandOver(&handed, primary, "its pod is being deleted", betweenRescues)
	}
	p.propose(&handed, HandOver{})
	p.propose(&cancelled, CancelMigrations{})
}

// requestedFailover carries out the failover annotation. Status names the primary before anything
// is done, so the request is met once, however often the operator restarts.
func (p *planner) requestedFailover() {
	request := p.decision.Failover
	if value := p.Cluster.Annotations[v1alpha1.AnnotationFailover]; value != "" && (request == nil || request.Request != value) {
		request = &v1alpha1.RequestStatus{Request: value, Phase: v1alpha1.RequestRunning}
	}
	if request == nil || request.Phase != v1alpha1.RequestRunning {
		return
	}
	request = new(*request)
	p.decision.Failover = request

	number, token, _ := strings.Cut(request.Request, "/")
	index, err := strconv.Atoi(number)
	i := slices.IndexFunc(p.rosters, func(r *roster) bool { return r.Index == index && r.state != closing })
	switch {
	case err != nil || token == "":
		request.Phase, request.Message = v1alpha1.RequestRefused, `the value must be "<shard>/<token>"`
	case !p.Seeded || i >= 0 && !p.rosters[i].Primary.IsUp():
		p.wait("the requested failover waits for shard %d to have a primary", index)
	case i < 0:
		request.Phase, request.Message = v1alpha1.RequestRefused, fmt.Sprintf("there is no shard %d", index)
	case request.Member != "" && request.Member != p.rosters[i].Primary.Name:
		request.Phase, request.Message = v1alpha1.RequestDone, fmt.Sprintf("%s is the primary of shard %d", p.rosters[i].Primary.Name, index)
	case p.Replicas == 0:
		request.Phase, request.Message = v1alpha1.RequestRefused, fmt.Sprintf("shard %d has no replica", index)
	default:
		request.Member = p.rosters[i].Primary.Name
		p.handOver(p.rosters[i].Primary, "it was requested")
	}
}
