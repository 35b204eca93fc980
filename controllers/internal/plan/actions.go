package plan

import (
	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Action is one step of meaning, which is safe to repeat. Those without fields apply to the
// members of their Step.
type Action interface {
	// Kind names the action in Events, logs and metrics.
	Kind() string
}

type (
	// AddMembers creates ValkeyNodes and their pods.
	AddMembers struct{ Members []NewMember }
	// StartPods creates the pods of members that have none yet.
	StartPods struct{}
	// Tune changes settings of running members, one entry for each.
	Tune struct {
		Settings []map[admin.Setting]string
		// Guides first close their clients' connections, since the members are about to announce ports that led to them.
		Guides []*model.Member
	}
	// SetLive brings running members up to date, one entry for each.
	SetLive struct{ Changes []LiveChange }
	// PutBack is Tune for settings that someone has changed by hand.
	PutBack struct{ Settings []map[admin.Setting]string }
	// Meet introduces each member to its entry of Peers.
	Meet struct{ Peers [][]*model.Member }
	// Attach makes members replicas of their shard's primary.
	Attach struct{}
	// AssignSlots gives the primaries of a new cluster their first slots.
	AssignSlots struct{ Slots []admin.Slots }
	// RestartSlots has each member take slots without their data.
	RestartSlots struct{ Slots []admin.Slots }
	// RaiseEpoch has a primary take the next epoch or, if To is set, a member that has met nobody take that one.
	RaiseEpoch struct{ To uint64 }
	// Promote puts replicas in the place of primaries that are down.
	Promote struct{ Promotions []Promotion }
	// HandOver has replicas take over from their running primaries, in the coordinated way.
	HandOver struct{}
	// Retire marks members as leaving and deletes their pods, which answer for a few seconds more.
	Retire struct{}
	// Remove has everyone forget members, and deletes all that is left of them.
	Remove struct{}
	// Forget has everyone forget nodes that are no members.
	Forget struct{ IDs []admin.NodeID }
	// CopyFunctions loads its entry of Libraries on each member.
	CopyFunctions struct{ Libraries [][]admin.Library }
	// MoveSlots starts one batch of migrations.
	MoveSlots struct {
		Moves []Move
		// Evicting lets the receivers evict keys of their own to make room.
		Evicting bool
	}
	// Withdraw takes the cluster's load balancer away or, if it is no longer exposed, the whole Service.
	Withdraw struct{}
	// CancelMigrations cancels what the members export.
	CancelMigrations struct{}
	// Evict lowers maxmemory on each member to its entry of Limits.
	Evict struct{ Limits []int64 }
	// StopSync has primaries hold full syncs back, and ends the one under way.
	StopSync struct{}
	// Grow raises the memory limit of the members' running pods.
	Grow struct{ Limit int64 }
	// ShutDown ends servers that no kubelet will.
	ShutDown struct{}
	// TakeBack makes the cluster the owner of strays.
	TakeBack struct{ Strays []model.Stray }
	// ClearAway deletes strays.
	ClearAway struct{ Strays []model.Stray }
	// Unlist takes the pods of strays out of the cluster's Service.
	Unlist struct{ Strays []model.Stray }
	// AcceptACL tries the wanted users on the members, and puts them in force if all take them.
	AcceptACL struct{}
	// LoadACL has members read the ACL file.
	LoadACL struct{ Attempt int32 }
	// RegainAccess is LoadACL for members that refuse the operator.
	RegainAccess struct{ Attempt int32 }
	// ReloadTLS has members load the TLS material in force.
	ReloadTLS struct{ Attempt int32 }
	// AdoptTLS puts the next TLS material in force.
	AdoptTLS struct{}
	// StartRotation draws new system passwords.
	StartRotation struct{ Request string }
	// FinishRotation drops the old ones.
	FinishRotation struct{}
	// ScheduleBackup creates a ValkeyBackup.
	ScheduleBackup struct{ Name string }
	// StartMover creates the pod that does a transfer, which may talk to the members of its Step.
	StartMover struct {
		Transfer *v1alpha1.Transfer
		Store    *v1alpha1.ValkeyBackupStore
	}
	// StopMover deletes it.
	StopMover struct{ Grace kube.Grace }
)

// NewMember describes a member to add.
type NewMember struct {
	Shard    int
	Join     v1alpha1.JoinType
	Template *v1alpha1.MemberTemplate
	Aim      *v1alpha1.Aim
}

// Promotion is one replica's way to its primary's place.
type Promotion struct {
	Replica *model.Member
	Mode    admin.FailoverMode
	// Follow is the primary, if the replica has to be pointed at it first. Valkey would else promote it
	// with no slot, and drop its keys as another's.
	Follow *model.Member
	// Fence is a primary that may still run. Its pod is deleted first.
	Fence *model.Member
	// Witnessed is a primary that only witnesses say is gone. Its tripwire is read again first.
	Witnessed *model.Member
}

// Move sends slots from one primary to another.
type Move struct {
	From, To *model.Member
	Slots    admin.Slots
}

// Kind implements Action, as do the methods below.
func (AddMembers) Kind() string       { return "AddMembers" }
func (StartPods) Kind() string        { return "StartPods" }
func (Tune) Kind() string             { return "Tune" }
func (SetLive) Kind() string          { return "SetLive" }
func (PutBack) Kind() string          { return "PutBack" }
func (Meet) Kind() string             { return "Meet" }
func (Attach) Kind() string           { return "Attach" }
func (AssignSlots) Kind() string      { return "AssignSlots" }
func (RestartSlots) Kind() string     { return "RestartSlots" }
func (RaiseEpoch) Kind() string       { return "RaiseEpoch" }
func (Promote) Kind() string          { return "Promote" }
func (HandOver) Kind() string         { return "HandOver" }
func (Retire) Kind() string           { return "Retire" }
func (Remove) Kind() string           { return "Remove" }
func (Forget) Kind() string           { return "Forget" }
func (CopyFunctions) Kind() string    { return "CopyFunctions" }
func (MoveSlots) Kind() string        { return "MoveSlots" }
func (CancelMigrations) Kind() string { return "CancelMigrations" }
func (Evict) Kind() string            { return "Evict" }
func (StopSync) Kind() string         { return "StopSync" }
func (Grow) Kind() string             { return "Grow" }
func (ShutDown) Kind() string         { return "ShutDown" }
func (TakeBack) Kind() string         { return "TakeBack" }
func (ClearAway) Kind() string        { return "ClearAway" }
func (Unlist) Kind() string           { return "Unlist" }
func (AcceptACL) Kind() string        { return "AcceptACL" }
func (LoadACL) Kind() string          { return "LoadACL" }
func (RegainAccess) Kind() string     { return "RegainAccess" }
func (ReloadTLS) Kind() string        { return "ReloadTLS" }
func (AdoptTLS) Kind() string         { return "AdoptTLS" }
func (StartRotation) Kind() string    { return "StartRotation" }
func (FinishRotation) Kind() string   { return "FinishRotation" }
func (ScheduleBackup) Kind() string   { return "ScheduleBackup" }
func (StartMover) Kind() string       { return "StartMover" }
func (StopMover) Kind() string        { return "StopMover" }
func (Withdraw) Kind() string         { return "Withdraw" }

// Actions has one action of each kind.
var Actions = []Action{
	AddMembers{}, StartPods{}, Tune{}, Meet{}, Attach{}, AssignSlots{}, RestartSlots{}, Promote{},
	HandOver{}, Retire{}, Remove{}, Forget{}, CopyFunctions{}, MoveSlots{}, CancelMigrations{}, Evict{},
	SetLive{}, PutBack{}, RaiseEpoch{},
	ScheduleBackup{}, StartMover{}, StopMover{},
	StopSync{}, Grow{}, ShutDown{}, TakeBack{}, ClearAway{}, Unlist{}, AcceptACL{}, LoadACL{},
	RegainAccess{}, ReloadTLS{}, AdoptTLS{}, StartRotation{}, FinishRotation{}, Withdraw{},
}
