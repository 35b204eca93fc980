package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ValkeyNode is one member of a cluster, and owns its pod. Only the operator writes it.
// +kubebuilder:object:root=true
type ValkeyNode struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec ValkeyNodeSpec `json:"spec"`
}

// ValkeyNodeList is a list of ValkeyNode objects.
// +kubebuilder:object:root=true
type ValkeyNodeList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ValkeyNode `json:"items"`
}
type Lifecycle string

const (
	LifecycleJoining Lifecycle = "Joining"
	LifecycleActive  Lifecycle = "Active"
	LifecycleLeaving Lifecycle = "Leaving"
)

type ValkeyNodeSpec struct {
	ClusterName    string `json:"clusterName"`
	ShardIndex     int32  `json:"shardIndex"`
	MemberTemplate `json:",inline"`
	// ValkeySettings is the whole of valkey.conf: defaults, then the config's settings, then the forced ones.
	ValkeySettings map[string]string `json:"valkeySettings,omitempty"`
	// Aim is where the operator chose to put the pod.
	Aim       *Aim      `json:"aim,omitempty"`
	Lifecycle Lifecycle `json:"lifecycle,omitempty"`
}

// MemberTemplate is what users chose for a member. A member is outdated when it differs.
type MemberTemplate struct {
	Image  string `json:"image"`
	CPU    string `json:"cpu,omitempty"`
	Memory string `json:"memory,omitempty"`
	// ConfigSettings are the settings that the config chain sets, under their canonical names.
	ConfigSettings map[string]string `json:"configSettings,omitempty"`
	TLSSecret      string            `json:"tlsSecret,omitempty"`
	Placement      *Placement        `json:"placement,omitempty"`
	Networking     *Networking       `json:"networking,omitempty"`
	Pod            *PodOptions       `json:"pod,omitempty"`
	Exporter       *Exporter         `json:"exporter,omitempty"`
}

// Aim narrows the zones that a member's pod may go to.
type Aim struct {
	// Zone is the zone to go to.
	Zone string `json:"zone,omitempty"`
	// Avoid lists zones to stay out of, when no zone can be named.
	Avoid []string `json:"avoid,omitempty"`
	// Strict makes the aim a hard constraint instead of a preference.
	Strict bool `json:"strict,omitempty"`
}
