package plan

import (
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// namesSpread is how long DNS gets to learn of a pod that is ready. A client that asked
// for the name sooner would have the lack of an answer cached.
const namesSpread = 2 * time.Second

// nameIsNew reports whether some clients may not resolve the name of a newcomer that is ready.
func (p *planner) nameIsNew(m *model.Member) bool {
	return hasName(m) && m.Ready && p.Seeded && !m.Owns() && !m.Line.Replica && !p.lasted("named/"+m.Name, "", namesSpread)
}

// nameAwaited keeps clients from hearing of a newcomer while they would be given no name for it that resolves.
func (p *planner) nameAwaited(m *model.Member) *pause {
	if !m.IsUp() {
		return nil
	}
	if p.nameIsNew(m) {
		return byNews.because("the name of %s gets %s to resolve for every client", m.Name, namesSpread)
	}
	// One that redirects by name says "?" for a member that has none.
	byName := func(other *model.Member) bool { return hasName(other) && (other.Silent() || prefersNames(other)) }
	if other := model.First(p.Members, byName); other != nil && !hasName(m) && !m.Owns() && !m.Line.Replica {
		return byNews.because("%s has no hostname, and %s may still redirect clients by name", m.Name, other.Name)
	}
	return nil
}
