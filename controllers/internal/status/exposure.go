package status

import (
	"fmt"
	"net"
	"strconv"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

var (
	exposureAnnounced       = define(v1alpha1.ConditionExposed, yes, "Announced", calm)
	exposurePending         = define(v1alpha1.ConditionExposed, no, "Pending", calm)
	exposureWithdrawing     = define(v1alpha1.ConditionExposed, no, "Withdrawing", calm)
	exposureBalancerRefused = define(v1alpha1.ConditionExposed, no, "LoadBalancerRefused", alarming)
	exposureNameNotCovered  = define(v1alpha1.ConditionExposed, no, "NameNotCovered", alarming)
	exposureAddressUnusable = define(v1alpha1.ConditionExposed, no, "AddressUnusable", alarming)
)

var hitches = map[model.HitchCause]reason{
	model.Awaited: exposurePending, model.BalancerRefused: exposureBalancerRefused,
	model.NameNotCovered: exposureNameNotCovered, model.AddressUnusable: exposureAddressUnusable,
}

// endpoint moves to a new front only once that has been seen to lead to the members.
func endpoint(s *model.Snapshot) string {
	if e := s.Exposure; e != nil && e.Front.IP.IsValid() {
		announces := func(m *model.Member) bool { return m.IsUp() && e.Offers(m) && m.Present() && !e.Behind(m) }
		if model.First(s.Members, announces) != nil && laggard(s) == nil {
			return e.Front.Endpoint()
		}
		if old := s.Cluster.Status.Endpoint; old != "" && !strings.HasPrefix(old, render.ServiceHost(s.Cluster, "")) {
			return old
		}
	}
	return net.JoinHostPort(render.ServiceHost(s.Cluster, menu.ClusterDomain(s.Cluster)), strconv.Itoa(admin.ClientPort))
}

// MovesEndpoint reports whether status is about to name a new front. That needs every member's own view,
// since nothing in a report says which addresses it has heard of.
func MovesEndpoint(s *model.Snapshot) bool {
	e := s.Exposure
	return e != nil && e.Front.IP.IsValid() && s.Cluster.Status.Endpoint != e.Front.Endpoint() && endpoint(s) == e.Front.Endpoint()
}

// laggard returns a member that holds data, and that clients are not yet sent to at its port.
func laggard(s *model.Snapshot) *model.Member {
	e := s.Exposure
	return model.First(s.Members, func(m *model.Member) bool {
		wanted := e.Wanted(m)
		told := func(line *admin.Peer) bool { return model.AnnouncedIn(line) == wanted }
		return (m.Synced() && m.Present() || m.Owns() && m.Health != model.Dead) && e.Offers(m) && !model.InEveryView(s.Members, m, told)
	})
}

// setExposed sets or drops the condition, and reports whether a new cluster should wait for it.
func setExposed(s *model.Snapshot, status *v1alpha1.ValkeyClusterStatus, now time.Time) (pending bool) {
	e := s.Exposure
	if e == nil {
		return false
	}
	announces := func(m *model.Member) bool { return m.Health != model.Dead && model.ThroughService(&m.Line) }
	if e.Spec == nil && !e.Remains() && model.First(s.Members, announces) == nil {
		drop(status, v1alpha1.ConditionExposed)
		return false
	}
	c := exposed(s, status.Endpoint)
	c.setIn(status, now)
	return c.reason == exposurePending
}

func exposed(s *model.Snapshot, endpoint string) condition {
	e := s.Exposure
	if e.Spec == nil {
		return exposureWithdrawing.says("members go back to the addresses of their pods")
	}
	if e.Hitch.Cause != model.NoHitch {
		return hitches[e.Hitch.Cause].says(e.Hitch.Detail)
	}
	if m := model.First(s.Members, func(m *model.Member) bool { return m.Synced() && m.Present() && !e.Offers(m) }); m != nil {
		return exposurePending.says("no port is free for " + m.Name + ", so clients are sent to its pod")
	}
	if m := laggard(s); m != nil {
		return exposurePending.says(fmt.Sprintf("%s has yet to announce port %d", m.Name, e.Port(m)))
	}
	if endpoint != e.Front.Endpoint() {
		return exposurePending.says("no member announces its port yet")
	}
	return exposureAnnounced.says("every member announces its port at " + e.Front.Host)
}
