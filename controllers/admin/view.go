package admin

import (
	"net/netip"
	"sort"
)

// View is one member's idea of the cluster, itself included, sorted by ID.
type View []Peer

// Peer is one line of CLUSTER NODES.
type Peer struct {
	ID NodeID
	// Addr is invalid once another node was found at the address (noaddr), and for a
	// member's own line until it has met another.
	Addr     netip.AddrPort
	Hostname string
	Myself   bool
	Replica  bool
	// Handshake marks a made-up ID that stands for a MEET not yet answered.
	Handshake bool
	// Suspected is the viewer's own opinion (fail?); Failed is a majority's (fail).
	Suspected bool
	Failed    bool
	// Primary is empty for a primary, and for a replica whose primary the viewer does not know.
	Primary NodeID
	Epoch   uint64
	Slots   Slots
	// OpenSlots are importing or migrating key by key. Only a member's own line has them.
	OpenSlots []int
}

// Find returns the line for id, or nil.
func (v View) Find(id NodeID) *Peer {
	// By index, since slices.BinarySearchFunc would copy each line that it looks at.
	i := sort.Search(len(v), func(i int) bool { return v[i].ID >= id })
	if i == len(v) || v[i].ID != id {
		return nil
	}
	return &v[i]
}

// Move sends slots to a primary.
type Move struct {
	Slots Slots
	To    NodeID
}

// MigrationState is a job's state as Valkey names it.
type MigrationState string

// The states in which a job has ended.
const (
	MigrationSucceeded MigrationState = "success"
	MigrationFailed    MigrationState = "failed"
	MigrationCancelled MigrationState = "cancelled"
)

// Migration is one atomic slot migration, as its source or its target lists it.
type Migration struct {
	Name   string
	Export bool
	Slots  Slots
	// Source and Target are empty on the target's replicas.
	Source  NodeID
	Target  NodeID
	State   MigrationState
	Message string
}

// Running reports whether the job has yet to end.
func (m Migration) Running() bool {
	return m.State != MigrationSucceeded && m.State != MigrationFailed && m.State != MigrationCancelled
}
