package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ValkeyRole is a set of commands that a user may run.
// +kubebuilder:object:root=true
type ValkeyRole struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ValkeyRoleSpec   `json:"spec"`
	Status ValkeyRoleStatus `json:"status,omitzero"`
}

// ValkeyRoleList is a list of ValkeyRole objects.
// +kubebuilder:object:root=true
type ValkeyRoleList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ValkeyRole `json:"items"`
}
type ValkeyRoleSpec struct {
	Categories []CategoryRule `json:"categories,omitempty"`
	Commands   []CommandRule  `json:"commands,omitempty"`
}
type Access string

const (
	Allow Access = "allow"
	Deny  Access = "deny"
)

type CategoryRule struct {
	Name   string `json:"name"`
	Access Access `json:"access"`
}
type CommandRule struct {
	Name       string `json:"name"`
	Subcommand string `json:"subcommand,omitempty"`
	Access     Access `json:"access"`
}
type ValkeyRoleStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
