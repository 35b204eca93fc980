package observe

import (
	"maps"
	"sync"
	"time"
)

// leaseTimeout is well short of the 40 s and more that Kubernetes takes to mark a Node not ready.
const leaseTimeout = 15 * time.Second

// leases remembers for how long each Node's Lease has been seen unchanged. The time in a Lease is
// by its kubelet's clock, so it is compared only with the last. All clusters share one.
type leases struct {
	mu      sync.Mutex
	seen    map[string]sighting
	sweptAt time.Duration
}

// sighting is a renewal, and the uptimes at which it was first and last seen.
type sighting struct {
	renewed     time.Time
	first, last time.Duration
}

// stale takes in a Node's Lease as it was between two uptimes, and reports whether it has stopped being renewed.
func (l *leases) stale(host string, renewed time.Time, asked, answered time.Duration) bool {
	l.mu.Lock()
	defer l.mu.Unlock()
	if l.seen == nil {
		l.seen = map[string]sighting{}
	}
	if answered-l.sweptAt > time.Minute {
		l.sweptAt = answered
		maps.DeleteFunc(l.seen, func(_ string, s sighting) bool { return asked-s.last > longestGap })
	}
	s, known := l.seen[host]
	// While the operator could not read Leases, the kubelet may not have been able to write them.
	if !known || !s.renewed.Equal(renewed) || asked-s.last > longestGap {
		s = sighting{renewed: renewed, first: answered}
	}
	s.last = answered
	l.seen[host] = s
	return asked-s.first >= leaseTimeout
}
