package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
import corev1 "k8s.io/api/core/v1"

// ValkeyConfig is a profile that clusters may use.
// +kubebuilder:object:root=true
type ValkeyConfig struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ValkeyConfigSpec   `json:"spec"`
	Status ValkeyConfigStatus `json:"status,omitzero"`
}

// ValkeyConfigList is a list of ValkeyConfig objects.
// +kubebuilder:object:root=true
type ValkeyConfigList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ValkeyConfig `json:"items"`
}
type ValkeyConfigSpec struct {
	ImageRef          string            `json:"imageRef,omitempty"`
	BaseRef           string            `json:"baseRef,omitempty"`
	Resources         *Resources        `json:"resources,omitempty"`
	Valkey            map[string]string `json:"valkey,omitempty"`
	ACL               []AclBinding      `json:"acl,omitzero"`
	Pod               *PodOptions       `json:"pod,omitempty"`
	AbandonShardAfter string            `json:"abandonShardAfter,omitempty"`
	Exporter          *Exporter         `json:"exporter,omitempty"`
}
type Resources struct {
	CPU    string `json:"cpu,omitempty"`
	Memory string `json:"memory,omitempty"`
}
type PodOptions struct {
	Tolerations        []corev1.Toleration           `json:"tolerations,omitzero"`
	PriorityClassName  string                        `json:"priorityClassName,omitempty"`
	ServiceAccountName string                        `json:"serviceAccountName,omitempty"`
	ImagePullSecrets   []corev1.LocalObjectReference `json:"imagePullSecrets,omitzero"`
	Labels             map[string]string             `json:"labels,omitzero"`
	Annotations        map[string]string             `json:"annotations,omitzero"`
	SecurityContext    *corev1.PodSecurityContext    `json:"securityContext,omitempty"`
}
type Exporter struct {
	Image     string     `json:"image"`
	Resources *Resources `json:"resources,omitempty"`
}
type ValkeyConfigStatus struct {
	ObservedGeneration int64              `json:"observedGeneration,omitempty"`
	Image              string             `json:"image,omitempty"`
	Resources          *Resources         `json:"resources,omitempty"`
	Settings           map[string]string  `json:"settings,omitempty"`
	OverriddenSettings []string           `json:"overriddenSettings,omitempty"`
	Users              []string           `json:"users,omitempty"`
	Conditions         []metav1.Condition `json:"conditions,omitempty"`
}
