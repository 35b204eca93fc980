package world

import (
	"net/netip"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// Truth is what is really so at one instant, whatever the operator believes. Assemble makes one.
type Truth struct {
	At time.Duration
	// Clusters are sorted by key. One whose object is gone stays while it has members.
	Clusters []*Cluster
	Hosts    []*corev1.Node
	// Movers are the pods that carry backups out.
	Movers []*corev1.Pod
}

// Cluster is a ValkeyCluster and all that runs for it.
type Cluster struct {
	Key types.NamespacedName
	// Object is nil once it is gone.
	Object *v1alpha1.ValkeyCluster
	// Members are sorted by name.
	Members []Member
	// Backups are the ValkeyBackups that name it.
	Backups []*v1alpha1.ValkeyBackup
}

// Member is a ValkeyNode, its pod and its server, while any of the three exists.
type Member struct {
	Name  string
	Shard int
	// Host and Zone are empty until the pod is scheduled.
	Host, Zone string
	Node       *v1alpha1.ValkeyNode
	Pod        *corev1.Pod
	// Server is nil unless the process runs. It may outlive a pod that was force-deleted.
	Server *Server
}

// Server is a running Valkey process, as it really is. One that hangs keeps its last state.
type Server struct {
	// Pod is the pod that it was started for, as it was then.
	Pod  *corev1.Pod
	ID   admin.NodeID
	Addr netip.Addr

	// Hung is true while the process is frozen.
	Hung bool
	// Partitioned is true while a fault drops traffic between it and some other server.
	Partitioned bool
	// Hidden is true while a fault keeps the operator from it, and Full while clients do.
	Hidden, Full bool
	// ProxyDown is true while it is partitioned and hidden because the proxy in its pod is down.
	ProxyDown bool

	Replica bool
	// Primary is whom a replica follows.
	Primary admin.NodeID
	LinkUp  bool
	// Synced is true for a replica that has finished a full sync and still holds its result.
	Synced bool
	Offset int64
	Keys   int64
	// Slots are those that a primary owns in its own view, and Epoch is the config epoch of that claim.
	Slots admin.Slots
	Epoch uint64
	// Migrating is true while it exports or imports slots.
	Migrating bool
	// Nameless is true while it cannot tell a client its own address.
	Nameless bool
	// Knows lists the other nodes in its view, handshakes aside.
	Knows []admin.NodeID
	// FullSyncs counts the full syncs that it has finished as a replica.
	FullSyncs int
}

// Details is what only expectations ask of a server.
type Details struct {
	// Users and Libraries are the names of its ACL users and function libraries.
	Users, Libraries []string
	// ACL is its users as ACL LIST has them.
	ACL []string
	// Settings are those of ExaminedSettings, as CONFIG GET spells them.
	Settings admin.LiveSettings
	// Certificate is the leaf that it serves, as DER.
	Certificate []byte
}

// SameSlice reports whether a and b are one and the same list, which is quicker than comparing them.
func SameSlice[T any](a, b []T) bool { return len(a) == len(b) && (len(a) == 0 || &a[0] == &b[0]) }
