package model

import (
	"cmp"
	"slices"
	"strconv"
	"strings"

	discoveryv1 "k8s.io/api/discovery/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

const (
	firstPort = 7000
	// sparePorts are for successors, and for members that still redirect. With them a roll changes no load balancer.
	sparePorts = 4
	// The limits on members, which the CRD enforces too. Some clouds give a load balancer 50 ports.
	mostInside  = 200
	mostOutside = 45
)

// assignPorts is a function of the members' records alone, so that two operators agree.
// A free port stays on the Service, since some idle client may know no other.
func (e *Exposure) assignPorts(s *Snapshot) {
	if e.Spec == nil && e.Service == nil {
		return
	}
	e.port = make(map[*Member]uint16, len(s.Members))
	held := make(map[uint16]bool, len(s.Members))
	byClaim := slices.Clone(s.Members)
	slices.SortStableFunc(byClaim, func(a, b *Member) int {
		return cmp.Or(Prefer(announcesRecordedPort(a), announcesRecordedPort(b)), cmp.Compare(a.Serial, b.Serial))
	})
	for _, m := range byClaim {
		if port := recordedPort(m); port != 0 && !held[port] {
			e.port[m], held[port] = port, true
		}
	}

	most := uint16(mostInside + sparePorts)
	if e.Balanced || e.IsBalancer() {
		most = mostOutside + sparePorts
	}
	pool := uint16(min(s.ShardCount*s.Size()+sparePorts, int(most)))
	next := uint16(0)
	for _, m := range byClaim {
		for held[firstPort+next] {
			next++
		}
		if e.port[m] == 0 && e.Spec != nil && m.Present() && next < most {
			e.port[m], held[firstPort+next], pool = firstPort+next, true, max(pool, next+1)
		}
	}
	if e.Service != nil {
		for _, port := range e.Service.Spec.Ports {
			if render.IsMemberPort(port) && port.Port >= firstPort && port.Port < firstPort+int32(most) {
				pool = max(pool, uint16(port.Port)-firstPort+1)
			}
		}
	}
	for i := range uint16(mostInside + sparePorts) {
		if i < pool || held[firstPort+i] {
			e.Ports = append(e.Ports, firstPort+i)
		}
	}
}

func recordedPort(m *Member) uint16 {
	port, err := strconv.ParseUint(m.Node.Annotations[v1alpha1.AnnotationPort], 10, 16)
	if err != nil && ThroughService(&m.Line) {
		port = uint64(m.Line.Addr.Port())
	}
	if port < firstPort || port >= firstPort+mostInside+sparePorts {
		return 0
	}
	return uint16(port)
}

func announcesRecordedPort(m *Member) bool {
	return ThroughService(&m.Line) && m.Line.Addr.Port() == recordedPort(m)
}

// PortCount is the number of Ports. The Exposure may be nil.
func (e *Exposure) PortCount() int {
	if e == nil {
		return 0
	}
	return len(e.Ports)
}

// Port is the member's, or 0 if it has none.
func (e *Exposure) Port(m *Member) uint16 { return e.port[m] }

// PortNote is the member's port as its ValkeyNode records it.
func (e *Exposure) PortNote(m *Member) string {
	if e.port[m] == 0 {
		return ""
	}
	return strconv.Itoa(int(e.port[m]))
}

// Routes says to whom each port is to lead. A port leads to its member from when that is ready
// until it is dead, and otherwise to some ready member, from which a client learns the way.
// While there is none it stays as it is, or leads to nil.
func (e *Exposure) Routes(s *Snapshot) map[uint16]*Member {
	routes := make(map[uint16]*Member, len(e.Ports))
	for m, port := range e.port {
		// Routes lag, so one that went away and came back could pass for proven while it has yet to go.
		routed := (m.Silent() || m.Stage == Active) && e.LeadsTo(s.Cluster, port, m)
		if m.Health != Dead && m.Addr.IsValid() && (m.Ready && m.Present() && !foundsUnready(s, m) || ThroughService(&m.Line) || routed) {
			routes[port] = m
		}
	}
	// While the operator is cut off from them all, Kubernetes' word has to do.
	guides := Where(s.Members, func(m *Member) bool { return m.Ready && m.Present() && !m.HostSilent && m.Addr.IsValid() })
	if sound := Where(guides, func(m *Member) bool { return m.Repute == Vouched }); len(sound) > 0 {
		guides = sound
	}
	if serving := Where(guides, func(m *Member) bool { return !findsClusterDown(m) }); len(serving) > 0 {
		guides = serving
	}
	// A guide later has to drop connections, which costs least on a replica.
	if replicas := Where(guides, func(m *Member) bool { return m.Copy == Current }); len(replicas) > 0 {
		guides = replicas
	}
	for _, port := range e.Ports {
		current := func(m *Member) bool { return e.LeadsTo(s.Cluster, port, m) }
		switch {
		case routes[port] != nil:
		case len(guides) > 0:
			routes[port] = cmp.Or(First(guides, current), guides[int(port)%len(guides)])
		default:
			// Its guide may come back, and a new route would lag behind that.
			routes[port] = First(s.Members, func(m *Member) bool { return m.Present() && current(m) })
		}
	}
	return routes
}

// Guides are the members, other than its holder, to which connections through a port may still be open
// once it leads to next. Such a connection outlasts the route, and a client would be redirected to it for ever.
// There are none from when the holder announces the port, since they have closed their connections by then.
func (e *Exposure) Guides(s *Snapshot, port uint16, next *Member) []*Member {
	if next != nil && e.port[next] == port && ThroughService(&next.Line) {
		return nil
	}
	var recorded []string
	if slice := e.Slices[render.SliceName(s.Cluster.Name, port)]; slice != nil {
		recorded = strings.Split(slice.Annotations[v1alpha1.AnnotationGuides], ",")
	}
	return Where(s.Members, func(m *Member) bool {
		return e.port[m] != port && (m == next || slices.Contains(recorded, m.Name))
	})
}

// findsClusterDown reports whether the member answers CLUSTERDOWN where another would redirect.
// Valkey has a newcomer do so for up to 5 s after it has learned the slot map, unless it replicates.
func findsClusterDown(m *Member) bool { return m.IsUp() && !m.Report.Cluster.OK }

// foundsUnready reports whether the member leads a new shard, and is too new to be given slots or clients.
func foundsUnready(s *Snapshot, m *Member) bool {
	return findsClusterDown(m) && m.Leads() && !m.Owns() && s.Served()
}

// LeadsTo reports whether Kubernetes has been told that the port leads to the member alone.
func (e *Exposure) LeadsTo(cluster *v1alpha1.ValkeyCluster, port uint16, m *Member) bool {
	to := Destination(e.Slices[render.SliceName(cluster.Name, port)])
	return to != "" && parseIP(to) == m.Addr.Addr()
}

// LedThereBefore reports whether the member's port had an earlier route to its address, as when its pod got that of one
// which died. Routes lag, so a proof may have gone by that one, with another still to come between the two.
func (e *Exposure) LedThereBefore(cluster *v1alpha1.ValkeyCluster, m *Member) bool {
	slice := e.Slices[render.SliceName(cluster.Name, e.port[m])]
	return slice != nil && slices.Contains(strings.Fields(slice.Annotations[v1alpha1.AnnotationLedTo]), m.Addr.Addr().String())
}

// Destination is the one address that a slice leads to, or "". The slice may be nil.
func Destination(slice *discoveryv1.EndpointSlice) string {
	if slice == nil || len(slice.Endpoints) != 1 || len(slice.Endpoints[0].Addresses) != 1 {
		return ""
	}
	return slice.Endpoints[0].Addresses[0]
}
