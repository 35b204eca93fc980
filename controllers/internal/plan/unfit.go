package plan

import (
	"cmp"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// unreadyPatience is three periods of the readiness probe.
const unreadyPatience = 15 * time.Second

// findUnfit notes the members that answer, but that clients cannot find and Kubernetes does not
// count on: a pod that is not ready has no name in DNS.
func (p *planner) findUnfit() {
	for _, m := range p.Members {
		// The probe of an older pod fails while its server is full, and a successor could not sync from that.
		couldBeReady := (m.KnowsSlotMap() || m.Owns() || m.Line.Replica) && !m.Report.Full && !m.Report.Loading
		if !m.IsUp() || !m.Present() || !m.HostSilent && (m.Ready || !couldBeReady) {
			continue
		}
		if !p.lasted("unready/"+m.Name, "", unreadyPatience) {
			p.unreadyForNow = cmp.Or(p.unreadyForNow, m)
			continue
		}
		if p.unfit == nil {
			p.unfit = map[*model.Member]string{}
		}
		if p.unfit[m] = "its server answers, but its pod stays unready"; m.HostSilent {
			p.unfit[m] = "its server answers, but its Node " + m.Host + " stays silent"
		}
	}
}

// mustMove says why the member has to leave its place though it works, or nothing.
func (p *planner) mustMove(m *model.Member) string { return cmp.Or(m.Evicted, p.unfit[m]) }
