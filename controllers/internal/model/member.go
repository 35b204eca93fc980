package model

import (
	"net/netip"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// Health is what Kubernetes and the member's own answer add up to.
type Health int

const (
	// Unborn has never had a pod.
	Unborn Health = iota
	// Starting has a pod, but no server has been seen in it.
	Starting
	// Up answered as itself in this pass.
	Up
	// Unreachable did not answer. That proves nothing: the operator may be the one cut off, and
	// a server that is full turns it away.
	Unreachable
	// Lost gave no sign of life, and Kubernetes doubts it too. It may still run.
	Lost
	// Dead did not answer, and Kubernetes says that its process has ended.
	Dead
)

// Member is one ValkeyNode, its pod and its server.
type Member struct {
	Name  string
	Shard *Shard
	// Node is nil for a ghost: a primary that members follow, whose ValkeyNode is gone.
	Node   *v1alpha1.ValkeyNode
	Pod    *corev1.Pod
	Serial int64
	// ID is empty until the server has first been seen.
	ID   admin.NodeID
	Addr netip.AddrPort
	Host string
	Zone string

	Health Health
	// Trouble says why it is not up. It is empty for a member that is starting normally.
	Trouble       string
	Unschedulable bool
	Ready         bool
	Terminating   bool
	HostSilent    bool
	// Ended is true if Kubernetes has said that its process has, and not merely that its pod is gone.
	Ended bool
	// Budget shares out the memory limit that its pod really has. AskedLimit is the one in the
	// pod's spec, which is higher while a raise waits for the kubelet.
	Budget     settings.Budget
	AskedLimit int64
	// Evicted says why it has to leave its place though it works, such as a cordoned Node.
	Evicted string
	// Outdated is the first difference from the wanted template.
	Outdated string
	// LockedOut is true if its server refused the operator's password.
	LockedOut bool

	// The answers of a member that is up. View may be that of a member which agrees with it.
	Report     admin.Report
	View       admin.View
	Migrations []admin.Migration
	// Libraries and Scales are read only when slots have to move. Unweighed is true if that failed.
	Unweighed bool
	Libraries []admin.Library
	Scales    Scales
	// ServesCertificate is true once a handshake has shown the certificate in force.
	ServesCertificate bool

	// Line is its own line of CLUSTER NODES or, if it is not up, the newest that others have.
	Line admin.Peer
	// Slots are those that it claims and no later claim overrules.
	Slots admin.Slots
	// Vouched is true if others know it and none suspects it; Failed, if a majority does.
	Vouched bool
	Failed  bool
}

// IsUp reports whether m answered. It is false for nil.
func (m *Member) IsUp() bool { return m != nil && m.Health == Up }

// Started reports whether its server has run.
func (m *Member) Started() bool { return m.Health >= Up }

// Silent reports whether it did not answer, but may run.
func (m *Member) Silent() bool { return m.Health == Unreachable || m.Health == Lost }

// Owns reports whether it owns slots. It is false for nil.
func (m *Member) Owns() bool { return m != nil && len(m.Slots) > 0 }

// Joining reports whether it has yet to be seen with a copy of its shard.
func (m *Member) Joining() bool {
	return m.Node != nil && m.Node.Spec.Lifecycle == v1alpha1.LifecycleJoining
}

// Leaving reports whether the operator has retired it.
func (m *Member) Leaving() bool {
	return m.Node == nil || m.Node.Spec.Lifecycle == v1alpha1.LifecycleLeaving
}

// Present reports whether it counts towards its shard's size.
func (m *Member) Present() bool { return m.Health != Dead && !m.Terminating && !m.Leaving() }

// Leads reports whether it is its shard's primary.
func (m *Member) Leads() bool { return m.Shard.Primary == m }

// Follows reports whether it is set to replicate primary, linked or not.
func (m *Member) Follows(primary *Member) bool {
	return primary != nil && primary.ID != "" && m.Line.Primary == primary.ID
}

// Synced reports whether it holds a current copy of its shard: as the primary, or over a live link.
func (m *Member) Synced() bool {
	if !m.IsUp() {
		return false
	}
	primary := m.Shard.Primary
	return primary == m || m.Follows(primary) && m.Report.Replication.LinkUp && !m.Report.Loading && m.Dials(primary.Addr)
}

// Dials reports whether its replication link points at addr, whoever lives there.
func (m *Member) Dials(addr netip.AddrPort) bool {
	host, err := netip.ParseAddr(m.Report.Replication.PrimaryHost)
	return err == nil && host == addr.Addr()
}

// HasCopy reports whether it is a replica with data, current or not. A demoted primary
// has keys before it has ever been linked.
func (m *Member) HasCopy() bool {
	link := m.Report.Replication
	return m.IsUp() && m.Line.Replica && !m.Report.Loading && (link.LinkUp || link.EverLinked || m.Report.Keys > 0)
}

// Empty reports whether it certainly holds none of its shard's data.
func (m *Member) Empty() bool {
	if !m.IsUp() {
		return m.ID == ""
	}
	return len(m.Line.Slots) == 0 && !m.HasCopy() && !m.Report.Loading && m.Report.Keys == 0
}

// Alone reports whether it has met nobody, and is not about to.
func (m *Member) Alone() bool { return len(m.View) == 1 }

// Knows reports whether it has finished meeting other.
func (m *Member) Knows(other *Member) bool { return m.View.Find(other.ID) != nil }

// Suspects reports whether it flags other as failing.
func (m *Member) Suspects(other *Member) bool {
	line := m.View.Find(other.ID)
	return line != nil && (line.Suspected || line.Failed)
}

// KnowsSlotMap reports whether it has an owner for every slot.
func (m *Member) KnowsSlotMap() bool {
	return m.IsUp() && m.Report.Cluster.SlotsAssigned == admin.SlotCount
}

// Template is what users chose for it.
func (m *Member) Template() *v1alpha1.MemberTemplate { return &m.Node.Spec.MemberTemplate }

// Place is the zone that it is in, or is aimed at.
func (m *Member) Place() string {
	if m.Host == "" && m.Node != nil && m.Node.Spec.Aim != nil {
		return m.Node.Spec.Aim.Zone
	}
	return m.Zone
}

// Founder reports whether it was added to be a primary.
func (m *Member) Founder() bool {
	return m.Node != nil && v1alpha1.JoinType(m.Node.Labels[v1alpha1.LabelJoinType]) != v1alpha1.JoinReplica
}

// Names lists the names of members.
func Names(members []*Member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	return names
}

// Where returns the members for which keep is true.
func Where(members []*Member, keep func(*Member) bool) []*Member {
	var kept []*Member
	for _, m := range members {
		if keep(m) {
			kept = append(kept, m)
		}
	}
	return kept
}

// First returns the first member for which match is true, or nil.
func First(members []*Member, match func(*Member) bool) *Member {
	for _, m := range members {
		if match(m) {
			return m
		}
	}
	return nil
}

// Count counts the members for which match is true.
func Count(members []*Member, match func(*Member) bool) int {
	count := 0
	for _, m := range members {
		if match(m) {
			count++
		}
	}
	return count
}
