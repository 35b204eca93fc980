// Package admin is the operator's port to Valkey: the few administrative
// commands that it needs, with typed arguments and replies.
package admin

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"strings"
	"time"
)

// ClusterAdmin sends commands to one member at a time. Every call has a deadline,
// is tried once, and may have taken effect even though it returned an error.
// Replies are shared: callers must not change them.
type ClusterAdmin interface {
	// Inspect reads, in one round trip, what a member says of itself. Its size does
	// not depend on the size of the cluster.
	Inspect(ctx context.Context, target Target) (Report, error)
	// View reads CLUSTER NODES.
	View(ctx context.Context, target Target) (View, error)
	// Migrations reads CLUSTER GETSLOTMIGRATIONS, newest first.
	Migrations(ctx context.Context, target Target) ([]Migration, error)
	// SlotKeys counts the keys in each of the member's slots that has any.
	SlotKeys(ctx context.Context, target Target) (map[int]int64, error)
	// Certificate makes a new TLS handshake and returns the leaf that it was shown, as DER.
	Certificate(ctx context.Context, target Target) ([]byte, error)

	// Meet introduces the member to each of peers, given by their client addresses.
	Meet(ctx context.Context, target Target, peers []netip.AddrPort) error
	// Forget drops ids from the member's view. One that it does not know is no error.
	Forget(ctx context.Context, target Target, ids []NodeID) error
	// SetConfigEpoch works only on a member that has no epoch and knows no other.
	SetConfigEpoch(ctx context.Context, target Target, epoch uint64) error
	// AddSlots takes slots that have no owner in the member's view.
	AddSlots(ctx context.Context, target Target, slots Slots) error
	// ClaimSlots takes slots from whoever owns them, without their data: BUMPEPOCH,
	// DELSLOTSRANGE of those in assigned, and ADDSLOTSRANGE, in one round trip. With no slots it is BUMPEPOCH alone.
	ClaimSlots(ctx context.Context, target Target, slots, assigned Slots) error
	// Replicate makes the member a replica of primary.
	Replicate(ctx context.Context, target Target, primary NodeID) error
	// Failover asks a replica to take its primary's place. Success means only that it was asked.
	Failover(ctx context.Context, target Target, mode FailoverMode) error
	// MigrateSlots queues atomic slot migrations on their source.
	MigrateSlots(ctx context.Context, target Target, moves []Move) error
	// CancelMigrations cancels all that the member exports. Having none is no error.
	CancelMigrations(ctx context.Context, target Target) error

	// Libraries lists the member's function libraries, by name.
	Libraries(ctx context.Context, target Target) ([]Library, error)
	// LoadLibrary adds a function library to a primary.
	LoadLibrary(ctx context.Context, target Target, library Library) error
	// Configure is one CONFIG SET: all of settings take effect, or none.
	Configure(ctx context.Context, target Target, settings map[Setting]string) error
	// LoadACL has the member read its ACL file again.
	LoadACL(ctx context.Context, target Target) error
	// TryACL checks that the member would accept a user with each of the rule lists. It
	// sets them on TrialUser, which is switched off and removed again.
	TryACL(ctx context.Context, target Target, users [][]string) error

	// Release drops any connection kept for the address.
	Release(addr netip.AddrPort)
}

// The ports that every member listens on.
const (
	ClientPort = 6379
	BusPort    = 16379
)

// The system users.
const (
	OperatorUser    = "_momento_operator"
	ReplicationUser = "_momento_repl"
	ExporterUser    = "_momento_exporter"
	// ReloadUser may only run ACL LOAD, which lets a locked-out operator back in.
	ReloadUser = "_momento_reload"
	// RevisionUser is off; its one password hash names the revision of the ACL file.
	RevisionUser = "_momento_revision"
	// TrialUser exists only during TryACL.
	TrialUser = "_momento_trial"
)

// NodeID is the identity that a Valkey process draws when it starts.
type NodeID string

// Target says how to reach one member, and who it must turn out to be.
type Target struct {
	Addr netip.AddrPort
	// ID is checked before any command is sent, since addresses are reused. Empty accepts any node.
	ID       NodeID
	User     string
	Password string
	// TLS is the zero value for plaintext.
	TLS Trust
	// Patience, if set, shortens the deadline of Inspect, for a member that is not expected to answer.
	Patience time.Duration
}

// Trust says which certificate a member may show: one that chains to RootsPEM and covers
// ServerName, or exactly one of PinnedPEM. Pinning lets an expired certificate be replaced.
type Trust struct {
	ServerName string
	RootsPEM   string
	PinnedPEM  string
	// ClientCertPEM and ClientKeyPEM, if set, are shown to a member that asks for a certificate.
	ClientCertPEM, ClientKeyPEM string
}

// Enabled reports whether the member speaks TLS.
func (t Trust) Enabled() bool { return t.RootsPEM != "" }

// Why a call got no reply from the member that it was meant for. Test with errors.Is.
var (
	ErrUnreachable = errors.New("no answer")
	ErrWrongNode   = errors.New("another node answers at this address")
	ErrAuth        = errors.New("the password was refused")
	ErrUntrusted   = errors.New("the certificate is not trusted")
	// ErrTurnedAway is an ErrUnreachable in which something at the address took the connection,
	// and then closed it or made no sense.
	ErrTurnedAway = fmt.Errorf("%w: the connection was accepted and then dropped", ErrUnreachable)
)

// Refusal is an error reply, as the server worded it. It never holds a password.
type Refusal string

func (r Refusal) Error() string { return string(r) }

// Full reports whether the server had no connection to spare.
func (r Refusal) Full() bool { return strings.HasPrefix(string(r), "ERR max number of clients") }

// BadRule reports whether the server found fault with a rule that TryACL sent.
func (r Refusal) BadRule() bool { return strings.Contains(string(r), "ACL SETUSER") }

// FailoverMode is the option of CLUSTER FAILOVER.
type FailoverMode string

// The three manual failovers.
const (
	// Coordinated pauses the primary until the replica has caught up, then holds a vote.
	Coordinated FailoverMode = ""
	// Force holds a vote without the primary.
	Force FailoverMode = "FORCE"
	// Takeover asks nobody.
	Takeover FailoverMode = "TAKEOVER"
)

// Library is a function library and its source.
type Library struct {
	Name string
	Code string
}
