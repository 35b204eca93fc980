// Package invariant judges a run by the ground truth alone. It shares no code with the operator.
//
// A pass acts on what it saw a moment ago, so most rules are broken only by a call that is wrong
// both in the truth when its pass began and in the truth when it arrived. Every other excuse is
// stated where it is made.
package invariant

import "time"

// Name names an invariant.
type Name string

// The invariants that hold whatever the faults.
const (
	WritesSurvive       Name = "acknowledged-writes-survive"
	NoEmptyPromotion    Name = "no-empty-promotion"
	NoForcedFailover    Name = "no-forced-failover-of-a-working-primary"
	FreshestPromoted    Name = "freshest-replica-promoted"
	LastCopyKept        Name = "last-copy-kept"
	HandOverFirst       Name = "hand-over-before-retiring"
	PromoteBeforeForget Name = "promote-before-forgetting"
	MembersBounded      Name = "members-within-surge"
	OneAction           Name = "one-action-a-pass"
	ClustersApart       Name = "clusters-stay-apart"
	PasswordsSecret     Name = "passwords-stay-secret"
	NoPanic             Name = "operator-never-panics"
	Settles             Name = "settles"
	StillAtRest         Name = "no-write-at-rest"
)

// The invariants of planned changes. They hold from one settled state to the next, unless a fault that excuses them strikes between.
const (
	NothingLost       Name = "planned-changes-lose-nothing"
	NothingEvicted    Name = "migrations-evict-nothing"
	WithinLimit       Name = "primaries-stay-within-memory"
	NoOverlap         Name = "no-failover-during-a-migration"
	CopiesKept        Name = "synced-copies-kept"
	OneFailover       Name = "one-failover-a-shard"
	OneShardInMotion  Name = "one-shard-in-motion"
	ZonesKept         Name = "zones-kept"
	NoNeedlessMoves   Name = "no-needless-slot-moves"
	ClientsFindTheWay Name = "clients-never-misdirected"
)

// Violation is an invariant that did not hold.
type Violation struct {
	Name    Name
	At      time.Duration
	Message string
}

// Disturbance is what a fault excuses. Faults that only slow things down excuse nothing.
type Disturbance uint8

const (
	// Hindered: the operator is down, slow or cut off. Alone this excuses nothing.
	Hindered Disturbance = 1 << iota
	// Cramped: a zone may have no room, so a member may have to go to another.
	Cramped
	// Upset: pods are evicted, or someone meddles with the operator's objects. Copies and
	// names come and go without the operator's say, but no write may be lost.
	Upset
	// Damaged: servers die, hang or are cut off from each other.
	Damaged
)

// orderly reports whether every change of members is the operator's own.
func (d Disturbance) orderly() bool { return d&(Upset|Damaged) == 0 }

// lossless reports whether no write may be lost. An evicted primary has five seconds, which
// a hindered operator may miss.
func (d Disturbance) lossless() bool { return d&Damaged == 0 && d&(Upset|Hindered) != Upset|Hindered }
