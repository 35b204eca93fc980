package plan

import (
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/util/version"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	// followPatience lets a replica learn of a failover by gossip before it is told.
	followPatience = 3 * time.Second
	// syncPatience is how long a sync from a newer version may take before that is suspected.
	syncPatience = time.Minute
)

// attach has every member of a shard follow its primary.
func (p *planner) attach() {
	var b batch
	served := p.Served()
	for _, r := range p.rosters {
		primary := r.Primary
		if !primary.IsUp() || !primary.Owns() && (r.fate != staying || !p.Mapped()) {
			continue
		}
		for _, m := range r.present {
			if m == primary || !m.IsUp() || m.Synced() || m.Owns() {
				continue
			}
			p.addAttachment(&b, m, primary, served)
		}
	}
	p.propose(&b, Attach{})
}

func (p *planner) addAttachment(b *batch, m, primary *model.Member, served bool) {
	line := m.View.Find(primary.ID)
	switch {
	case m.Follows(primary) && m.Dials(primary.Addr):
		p.awaitSync(m, primary)
	case len(m.Line.Slots) > 0 || line == nil || line.Replica || !prepared(m) || !prepared(primary):
		p.poll("%s has yet to learn of its primary %s", m.Name, primary.Name)
	case m.Report.Keys > 0 && (!m.Line.Replica || !primary.Owns()):
		p.poll("%s holds keys that are not its shard's", m.Name)
	case m.Line.Replica && !p.lasted("astray/"+m.Name, primary.Name, followPatience):
		p.poll("%s has yet to follow %s", m.Name, primary.Name)
	// One that has been a replica before may stand for election before it has synced.
	case m.Line.Replica && m.Report.Keys == 0 && primary.Repute == model.Failed:
		p.poll("%s is empty, and follows %s only once nobody takes that for failed", m.Name, primary.Name)
	// Nobody can learn the slots of a primary that is down, and one that is going cannot wait.
	case !m.Line.Replica && !m.Ready && served && primary.Present():
		p.poll("%s is not ready yet", m.Name)
	// Clients hear of a member once it replicates. A shard that lacks a copy does not wait.
	case primary.Present() && primary.Owns() && m.Shard.Copies() >= p.Size() && p.pausedBy(p.nameAwaited(m)):
	case p.pausedBy(p.portBeforeSync(m)):
	default:
		b.add(m, fmt.Sprintf("%s follows %s, the primary of shard %d", m.Name, primary.Name, m.Shard.Index))
	}
}

func (p *planner) awaitSync(m, primary *model.Member) {
	if older(m.Report.Version, primary.Report.Version) && p.lasted("sync/"+m.Name, "", syncPatience) {
		p.blocked("%s (Valkey %s) has not synced from %s (Valkey %s); a replica cannot load a newer snapshot format than its own",
			m.Name, m.Report.Version, primary.Name, primary.Report.Version)
		return
	}
	if primary.Report.Full {
		p.blocked("%s cannot sync from %s, which is full: clients hold every connection that maxclients allows", m.Name, primary.Name)
		return
	}
	p.poll("%s is syncing from %s", m.Name, primary.Name)
}

func older(a, b string) bool {
	if a == b {
		return false
	}
	first, errFirst := version.ParseGeneric(a)
	second, errSecond := version.ParseGeneric(b)
	return errors.Join(errFirst, errSecond) == nil && first.LessThan(second)
}
