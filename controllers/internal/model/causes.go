package model

// Trouble is why a member is not up. Rules look at Cause alone; Detail is for people.
type Trouble struct {
	Cause  Cause
	Detail string
}

// Cause is a kind of trouble.
type Cause int

const (
	// NoTrouble is that of a member which is up, or starting normally.
	NoTrouble Cause = iota
	// PodRefused has no pod, since the API server would not create it.
	PodRefused
	// NameInUse has no pod, since another owner has an object of its name.
	NameInUse
	// Unschedulable has a pod that fits on no Node.
	Unschedulable
	// CannotStart has a pod whose containers do not start.
	CannotStart
	// NoAnswer gives no reply, or none that is of use.
	NoAnswer
	// LockedOut refuses the operator's password.
	LockedOut
	// HostSilent is on a Node whose kubelet is not heard from. Detail names the Node.
	HostSilent
	// HostGone was on a Node that has been deleted. Detail names the Node.
	HostGone
	// PodGone has lost its pod, which does not prove that its process has ended.
	PodGone
	// Exited has a process that Kubernetes says has ended.
	Exited
	// Unrecorded is a ghost.
	Unrecorded
)

func (t Trouble) String() string {
	switch t.Cause {
	case Unschedulable:
		return "its pod cannot be scheduled: " + t.Detail
	case HostSilent:
		return "its Node " + t.Detail + " is silent"
	case HostGone:
		return "its Node " + t.Detail + " is gone"
	case PodGone:
		return "its pod is gone"
	case Unrecorded:
		return "it has no ValkeyNode"
	default:
		return t.Detail
	}
}

// Displacement is why a member has to leave its place, though it works.
type Displacement struct {
	Cause DisplacementCause
	// Host is its Node, and Taint the key of the taint on that.
	Host, Taint string
}

// DisplacementCause is a kind of displacement.
type DisplacementCause int

// The causes. The last two take time to show, so only the planner finds them.
const (
	MayStay DisplacementCause = iota
	RecordDeleted
	Cordoned
	Tainted
	StaysUnready
	HostStaysSilent
)

func (d Displacement) String() string {
	switch d.Cause {
	case RecordDeleted:
		return "its ValkeyNode was deleted"
	case Cordoned:
		return "its Node " + d.Host + " is cordoned"
	case Tainted:
		return "its Node " + d.Host + " is tainted " + d.Taint
	case StaysUnready:
		return "its server answers, but its pod stays unready"
	case HostStaysSilent:
		return "its server answers, but its Node " + d.Host + " stays silent"
	default:
		return "it may stay"
	}
}

// Hold is why planned changes must wait.
type Hold struct {
	Cause  HoldCause
	Detail string
}

// HoldCause is a kind of hold.
type HoldCause int

// The causes.
const (
	NotHeld HoldCause = iota
	MenuUnresolved
	TLSInvalid
	Paused
)

// InForce reports whether planned changes must wait.
func (h Hold) InForce() bool { return h.Cause != NotHeld }

func (h Hold) String() string {
	if h.Cause == Paused {
		return "the cluster is paused"
	}
	return h.Detail
}
