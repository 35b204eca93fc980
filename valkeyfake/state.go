package valkeyfake

import (
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// State is the ground truth about one process, whatever others believe.
type State struct {
	// Running is false once the process has ended; ExitCode and ExitMessage then say how.
	Running     bool
	Hung        bool
	ExitCode    int
	ExitMessage string
	// OutOfMemory is true if it was killed at its memory limit.
	OutOfMemory bool

	Replica bool
	// Primary is the node that a replica means to follow.
	Primary *Node
	// Source is the node that a replica is linked to and synced from, or nil. It differs
	// from Primary when another process has taken the primary's address.
	Source *Node
	// Synced is true if a replica has finished a sync since it was pointed at its shard, or
	// was its primary and still has that data.
	Synced  bool
	Loading bool
	Offset  int64

	// Slots are those that the node itself claims, under Epoch.
	Slots admin.Slots
	Epoch uint64
	// Peers are the other nodes in its view, sorted.
	Peers []admin.NodeID
	// KnowsAddress is false until it has met another node, unless it was told its address.
	KnowsAddress bool
	// ClusterOK is its cluster_state.
	ClusterOK bool
	// KnowsSlots is true if it sees an owner for every slot, owns a slot or is a replica.
	KnowsSlots bool
	// Migrating is true while it exports or imports slots.
	Migrating bool

	Keys int64
	// UsedMemory is what counts against maxmemory, in bytes.
	UsedMemory int64
}

// Change reports that an event altered a node's role, slots, data or health.
type Change struct {
	At   time.Time
	Kind ChangeKind
	Node *Node
	// Peer is the other party: the old or new primary, or the source of a sync or migration.
	Peer *Node
	// Slots are those that were gained, lost or moved.
	Slots admin.Slots
	// Keys counts those that were dropped, evicted or moved.
	Keys int64
}

// ChangeKind says what happened to Change.Node.
type ChangeKind string

// The kinds of change. Client writes are not reported: their caller knows of them.
const (
	// Exited: the process ended.
	Exited ChangeKind = "exited"
	// LearnedSlots: State.KnowsSlots became true for the first time.
	LearnedSlots ChangeKind = "learned-slots"

	// PromotedByElection: an automatic failover.
	PromotedByElection ChangeKind = "promoted-by-election"
	// PromotedByHandover: a plain CLUSTER FAILOVER.
	PromotedByHandover ChangeKind = "promoted-by-handover"
	// PromotedByShutdown: shutdown-on-sigterm failover.
	PromotedByShutdown ChangeKind = "promoted-by-shutdown"
	// PromotedByForce: CLUSTER FAILOVER FORCE.
	PromotedByForce ChangeKind = "promoted-by-force"
	// PromotedByTakeover: CLUSTER FAILOVER TAKEOVER.
	PromotedByTakeover ChangeKind = "promoted-by-takeover"
	// Followed: it became a replica of Peer.
	Followed ChangeKind = "followed"

	// Flushed: a full sync from Peer dropped its data, and it began to load.
	Flushed ChangeKind = "flushed"
	// FullySynced: it has loaded Peer's snapshot, and its link is up.
	FullySynced ChangeKind = "fully-synced"
	// PartlySynced: its link to Peer came up without a snapshot.
	PartlySynced ChangeKind = "partly-synced"
	// Unlinked: its link to Peer went down.
	Unlinked ChangeKind = "unlinked"

	// SlotsAdded: it took Slots by command, without their data.
	SlotsAdded ChangeKind = "slots-added"
	// SlotsImported: it took Slots from Peer by migration.
	SlotsImported ChangeKind = "slots-imported"
	// SlotsLost: it gave Slots up, and dropped their keys unless it became a replica.
	SlotsLost ChangeKind = "slots-lost"
	// Evicted: it evicted Keys to get under maxmemory.
	Evicted ChangeKind = "evicted"
)

// Counts are totals since the network was made.
type Counts struct {
	// Promotions, by kind.
	Elections, Handovers, Shutdowns, Forced, Takeovers int

	FullSyncs, PartialSyncs int
	SlotsMoved              int
	EvictedKeys             int64
}
