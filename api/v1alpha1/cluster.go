package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ValkeyCluster is a sharded, in-memory Valkey cluster.
// +kubebuilder:object:root=true
type ValkeyCluster struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ValkeyClusterSpec   `json:"spec"`
	Status ValkeyClusterStatus `json:"status,omitzero"`
}

// ValkeyClusterList is a list of ValkeyCluster objects.
// +kubebuilder:object:root=true
type ValkeyClusterList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ValkeyCluster `json:"items"`
}
type ValkeyClusterSpec struct {
	ConfigRef        string            `json:"configRef"`
	Shards           int32             `json:"shards"`
	ReplicasPerShard int32             `json:"replicasPerShard"`
	Placement        *Placement        `json:"placement,omitempty"`
	TLS              *TLS              `json:"tls,omitempty"`
	ACL              []AclBinding      `json:"acl,omitempty"`
	PodAnnotations   map[string]string `json:"podAnnotations,omitempty"`
	Networking       *Networking       `json:"networking,omitempty"`
	Paused           bool              `json:"paused,omitempty"`
}
type ZoneSpread string

const (
	ZoneSpreadBestEffort ZoneSpread = "bestEffort"
	ZoneSpreadRequired   ZoneSpread = "required"
)

type Placement struct {
	Zones        []string          `json:"zones,omitempty"`
	ZoneSpread   ZoneSpread        `json:"zoneSpread,omitempty"`
	NodeSelector map[string]string `json:"nodeSelector,omitempty"`
}
type TLS struct {
	SecretRef string `json:"secretRef"`
}
type EndpointType string

const (
	EndpointIP       EndpointType = "IP"
	EndpointHostname EndpointType = "Hostname"
)

type Networking struct {
	PreferredEndpointType EndpointType `json:"preferredEndpointType,omitempty"`
	ClusterDomain         string       `json:"clusterDomain,omitempty"`
}
