package v1alpha1

import metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

// ValkeyImage is an image that clusters may run.
// +kubebuilder:object:root=true
type ValkeyImage struct {
	metav1.TypeMeta   `json:",inline"`
	metav1.ObjectMeta `json:"metadata,omitempty"`

	Spec   ValkeyImageSpec   `json:"spec"`
	Status ValkeyImageStatus `json:"status,omitzero"`
}

// ValkeyImageList is a list of ValkeyImage objects.
// +kubebuilder:object:root=true
type ValkeyImageList struct {
	metav1.TypeMeta `json:",inline"`
	metav1.ListMeta `json:"metadata,omitempty"`
	Items           []ValkeyImage `json:"items"`
}
type ValkeyImageSpec struct {
	Repository string `json:"repository"`
	Tag        string `json:"tag"`
	Version    string `json:"version"`
	Digest     string `json:"digest,omitempty"`
}
type ValkeyImageStatus struct {
	Conditions []metav1.Condition `json:"conditions,omitempty"`
}
