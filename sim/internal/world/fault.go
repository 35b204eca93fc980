package world

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
)

// FaultKind names a fault. Deleting, evicting and editing the runner does through Kube.
type FaultKind string

// Faults of servers and of the network.
const (
	// Crash kills the server of each of Pods.
	Crash FaultKind = "crash"
	// Hang freezes the server of each of Pods.
	Hang FaultKind = "hang"
	// Partition drops what Pods and the pods of Hosts send to Others and the pods of OtherHosts
	// (with neither, to every other pod), and the answers too unless OneWay.
	Partition FaultKind = "partition"
	// OperatorPartition cuts the operator off from Pods and the pods of Hosts (with neither, from all).
	OperatorPartition FaultKind = "operator-partition"
	// SlowSync makes each full sync take Delay longer.
	SlowSync FaultKind = "slow-sync"
	// FailMigrations makes slot migrations fail after they were accepted.
	FailMigrations FaultKind = "fail-migrations"
	// StallMigrations makes slot migrations stop making progress.
	StallMigrations FaultKind = "stall-migrations"
	// ReplicationLag keeps each of Pods Delay behind its primary.
	ReplicationLag FaultKind = "replication-lag"
	// LoadFunction loads the function library Name on each of Pods.
	LoadFunction FaultKind = "load-function"
	// OpenSlot leaves Slot migrating on Pods[0] and importing on Others[0].
	OpenSlot FaultKind = "open-slot"
	// AddUser makes the ACL user Name by hand on each of Pods.
	AddUser FaultKind = "add-user"
	// Stranger starts a server that belongs to no cluster, and has it meet Pods[0].
	Stranger FaultKind = "stranger"
)

// Faults of the platform.
const (
	// HostDown cuts the power of Hosts: servers die and kubelets fall silent. At its end they boot again.
	HostDown FaultKind = "node-down"
	// HostIsolated cuts Hosts off from everything but each other, the API server and the
	// operator included. Their servers run on.
	HostIsolated FaultKind = "node-isolated"
	// Cordon marks Hosts unschedulable, and Drain evicts their pods too.
	Cordon FaultKind = "cordon"
	Drain  FaultKind = "drain"
	// Taint gives Hosts a taint with the key Name and Effect.
	Taint FaultKind = "taint"
	// NoCapacity leaves no room for new pods on Hosts.
	NoCapacity FaultKind = "no-capacity"
	// Quota limits the namespace Name to Count pods.
	Quota FaultKind = "quota"
	// SlowPull makes pulls of the image Name (if empty, of any) take Delay.
	SlowPull FaultKind = "slow-pull"
	// FailPull makes pulls of the image Name (if empty, of any) fail.
	FailPull FaultKind = "fail-pull"
	// ReuseIPs gives each new pod the address that was freed last.
	ReuseIPs FaultKind = "reuse-ips"
	// Sidecar injects a container, which never exits, into each new pod.
	Sidecar FaultKind = "sidecar"
)

// Faults of the operator.
const (
	// OperatorDown stops the operator. At its end a new one starts.
	OperatorDown FaultKind = "operator-down"
	// OperatorRestart replaces the operator: at once if Count is zero, else just before its Count-th write from now.
	OperatorRestart FaultKind = "operator-restart"
	// SecondOperator runs another operator beside the first.
	SecondOperator FaultKind = "second-operator"
	// StaleCache makes the operator's cache lag by up to Delay.
	StaleCache FaultKind = "stale-cache"
	// APIErrors fails Percent of the operator's requests to Kubernetes.
	APIErrors FaultKind = "api-errors"
	// LostReplies has Percent of the operator's writes take effect and report a time-out.
	LostReplies FaultKind = "lost-replies"
)

// Fault is a fault with its victims named. Each kind says which fields it reads.
type Fault struct {
	Kind FaultKind
	// Serial tells faults apart. End is set on a copy of the fault that began.
	Serial int
	End    bool

	Pods, Others      []types.NamespacedName
	Hosts, OtherHosts []string
	OneWay            bool
	Name              string
	Delay             time.Duration
	Count             int
	Percent           int
	Slot              int
	Effect            corev1.TaintEffect
}

// Faults are those in force, oldest first.
type Faults []Fault

// With returns the faults in force once fault has begun or ended.
func (f Faults) With(fault Fault) Faults {
	if fault.End {
		return slices.DeleteFunc(f, func(other Fault) bool { return other.Serial == fault.Serial })
	}
	return append(f, fault)
}

// Last returns the newest fault of a kind, or nil.
func (f Faults) Last(kind FaultKind) *Fault {
	for i := len(f) - 1; i >= 0; i-- {
		if f[i].Kind == kind {
			return &f[i]
		}
	}
	return nil
}
