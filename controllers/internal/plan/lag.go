package plan

import (
	"fmt"
	"strconv"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// farBehind is how long a replica must have lacked writes for their loss to be more than the lag of any failover.
const farBehind = 5 * time.Second

// trackLag notes how far each replica that has fallen behind would have to get. If it then becomes
// the primary short of that, by whoever's choice, the difference is known to be lost.
func (p *planner) trackLag() {
	for _, m := range p.Members {
		link, primary := m.Report.Replication, m.Shard.Primary
		if primary.IsUp() && primary != m && m.Copy.Promotable() && m.Follows(primary) {
			p.noteLag(m, primary)
			continue
		}
		// A cluster at rest has no timer to look for.
		if len(p.Cluster.Status.Timers) == 0 || model.FindTimer(p.Cluster, lagKey(m)) == nil {
			continue
		}
		if !m.IsUp() || !m.Owns() {
			p.keep(lagKey(m))
			continue
		}
		if due, _ := strconv.ParseInt(model.FindTimer(p.Cluster, lagKey(m)).Subject, 10, 64); link.PromotedAt > 0 && link.PromotedAt < due {
			p.decision.Loss = p.lossOf(m.Slots, fmt.Sprintf("%s became the primary of shard %d while at least %s of writes behind", m.Name, m.Shard.Index, size(due-link.PromotedAt)))
		}
	}
}

func lagKey(m *model.Member) string { return "behind/" + m.Name }

func (p *planner) noteLag(m, primary *model.Member) {
	link, due := m.Report.Replication, primary.Report.Replication.Offset
	cut := !link.LinkUp || link.Silence >= farBehind && m.Suspects(primary)
	if lag := due - link.Offset; lag <= mostLag && (lag <= 0 || !cut || !p.lasted("cut/"+m.Name, "", farBehind)) {
		return
	}
	// An offset stands until it is reached or far outgrown, so that status is not written on every pass.
	if stored := model.FindTimer(p.Cluster, lagKey(m)); stored != nil {
		if noted, _ := strconv.ParseInt(stored.Subject, 10, 64); noted > link.Offset && noted <= due && due-noted < 4*(noted-link.Offset) {
			p.keep(stored.Key)
			return
		}
	}
	p.kept = append(p.kept, v1alpha1.Timer{Key: lagKey(m), Time: p.stamp(), Subject: strconv.FormatInt(due, 10)})
}
