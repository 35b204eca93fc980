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
			p.unfit = map[*model.Member]model.Displacement{}
		}
		if p.unfit[m] = (model.Displacement{Cause: model.StaysUnready}); m.HostSilent {
			p.unfit[m] = model.Displacement{Cause: model.HostStaysSilent, Host: m.Host}
		}
	}
}

// displacement says whether the member has to leave its place though it works, and why.
func (f *facts) displacement(m *model.Member) model.Displacement {
	return cmp.Or(m.Displacement, f.unfit[m])
}
