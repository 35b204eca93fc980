package world

import (
	"net/netip"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// Observer hears what happens in a world, in order, from within Advance. It never calls the world.
type Observer interface {
	// Changed follows each step of the world in which the truth may have changed.
	Changed(truth *Truth)
	// Called hears of each write that the operator sends, to Kubernetes or to Valkey.
	Called(call Call)
	// Passed hears of each pass when it ends.
	Passed(pass Pass)
	// Noticed hears of what the servers and their clients went through.
	Noticed(notice Notice)
}

// Pass is one pass of the operator over a cluster.
type Pass struct {
	controllers.Pass
	At time.Duration
	// Began is when it began. A world that cannot tell leaves it zero.
	Began time.Duration
	// Serial is the Call.Pass of its calls.
	Serial uint64
}

// Verb names a write.
type Verb string

// The writes of the operator's ports, under their method names.
const (
	Create      Verb = "Create"
	Patch       Verb = "Patch"
	PatchStatus Verb = "PatchStatus"
	Relabel     Verb = "Relabel"
	Delete      Verb = "Delete"
	Resize      Verb = "Resize"

	Meet             Verb = "Meet"
	Forget           Verb = "Forget"
	SetConfigEpoch   Verb = "SetConfigEpoch"
	AddSlots         Verb = "AddSlots"
	ClaimSlots       Verb = "ClaimSlots"
	Replicate        Verb = "Replicate"
	Failover         Verb = "Failover"
	MigrateSlots     Verb = "MigrateSlots"
	CancelMigrations Verb = "CancelMigrations"
	LoadLibrary      Verb = "LoadLibrary"
	Configure        Verb = "Configure"
	LoadACL          Verb = "LoadACL"
	TryACL           Verb = "TryACL"
	CancelSnapshot   Verb = "CancelSnapshot"
	ShutDown         Verb = "ShutDown"
	Disconnect       Verb = "Disconnect"
)

// Call is one write of the operator's.
type Call struct {
	At   time.Duration
	Verb Verb
	// Before is the truth just before the call.
	Before *Truth
	// Failed is true if the call had no effect, whatever the operator was told.
	Failed bool
	// Refusal is the error that Valkey replied with, if any. A world that is not exact leaves it empty.
	Refusal admin.Refusal

	// Pass tells the calls of one pass from those of others. Began is when that pass began, and
	// Looked the truth then. A world that cannot tell passes apart leaves all three zero.
	Pass   uint64
	Began  time.Duration
	Looked *Truth

	// Object is what a write to Kubernetes sent. It is nil for a command to Valkey.
	Object client.Object

	// Target is whom a command was meant for.
	Target admin.Target
	// Peers are the argument of Meet.
	Peers []netip.AddrPort
	// Mode is the argument of Failover.
	Mode admin.FailoverMode
	// IDs are the arguments of Forget and Replicate.
	IDs []admin.NodeID
	// Slots are the argument of AddSlots and ClaimSlots.
	Slots admin.Slots
	// Moves are the argument of MigrateSlots.
	Moves []admin.Move
	// Settings are the argument of Configure. They may hold a password.
	Settings map[admin.Setting]string
}

// NoticeKind says what a Notice is about.
type NoticeKind string

// The kinds of notice. A world sends those that it can see.
const (
	// Discarded: Member, still running, dropped Writes acknowledged writes that no other server holds.
	Discarded NoticeKind = "discarded"
	// Perished: Member's process ended with Writes acknowledged writes that no other server holds.
	Perished NoticeKind = "perished"
	// Evicted: Member evicted Writes keys while it imported slots.
	Evicted NoticeKind = "evicted"
	// OutOfMemory: Member was killed at its pod's memory limit.
	OutOfMemory NoticeKind = "out-of-memory"
	// Elected: Valkey promoted Member with no command from the operator.
	Elected NoticeKind = "elected"
	// Misdirected: Member sent a client to Detail, which is "?" or a name that does not resolve, unless Why says otherwise.
	Misdirected NoticeKind = "misdirected"
	// Restarted: the operator was restarted, before the write in Detail.
	Restarted NoticeKind = "restarted"
	// Crashed: the operator panicked with Detail.
	Crashed NoticeKind = "crashed"
)

// Notice is something that the truth before and after does not show.
type Notice struct {
	At      time.Duration
	Kind    NoticeKind
	Cluster types.NamespacedName
	Member  string
	Writes  int64
	// CutOff is how many of Writes a primary acknowledged while it was cut off.
	CutOff int64
	// Meant is the member that a misdirected client should have reached, and Why what was wrong with the address.
	Meant, Why string
	// NoPort is true if the address was the right pod's where it should have been a port of the Service, or a port that led nowhere.
	NoPort bool
	// InBurst is true if it befell the server just as a load arrived.
	InBurst bool
	// Slots are those that Writes were for.
	Slots  admin.Slots
	Detail string
}
