package v1alpha1

// AclBinding is one Valkey user: its name, its passwords and what it may do.
type AclBinding struct {
	// Username is the name that clients log in with. Bind "default" to keep that user on.
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9_-]+$`
	// +kubebuilder:validation:MaxLength=128
	// +kubebuilder:validation:XValidation:rule="!self.startsWith('_momento_')",message="names that start with _momento_ are reserved for system users"
	Username string `json:"username"`
	// PasswordHashes are the SHA-256 digests of the user's passwords, in lower-case hex.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=8
	// +kubebuilder:validation:items:Pattern=`^[0-9a-f]{64}$`
	// +kubebuilder:validation:items:MaxLength=64
	PasswordHashes []string `json:"passwordHashes"`
	// Permissions are alternatives: a command runs if one of them allows it with all its keys.
	// The first is the user's root rule set, and each later one is an ACL selector.
	// +kubebuilder:validation:MinItems=1
	// +kubebuilder:validation:MaxItems=16
	Permissions []Permission `json:"permissions"`
}

// Permission applies the commands of one role to some keys and channels.
type Permission struct {
	// RoleRef names a ValkeyRole.
	// +kubebuilder:validation:MinLength=1
	// +kubebuilder:validation:MaxLength=253
	RoleRef string `json:"roleRef"`
	// Keys are the keys that the commands may touch. An empty list means no key.
	// +kubebuilder:validation:MaxItems=16
	Keys []KeyRule `json:"keys"`
	// Channels are glob patterns of Pub/Sub channels, with no space, quote or control
	// character. None means no channel.
	// +kubebuilder:validation:MaxItems=16
	// +kubebuilder:validation:items:MaxLength=128
	// +kubebuilder:validation:items:Pattern=`^[^\x00-\x20"'\x7f-\x9f]+$`
	Channels []string `json:"channels,omitempty"`
}

// KeyAccess says what may be done with a key.
// +kubebuilder:validation:Enum=read;write;readwrite
type KeyAccess string

// The kinds of access to a key.
const (
	KeyRead      KeyAccess = "read"
	KeyWrite     KeyAccess = "write"
	KeyReadWrite KeyAccess = "readwrite"
)

// KeyRule gives access to the keys that match a pattern.
type KeyRule struct {
	// Pattern is a glob pattern, with no space, quote or control character.
	// +kubebuilder:validation:MaxLength=256
	// +kubebuilder:validation:Pattern=`^[^\x00-\x20"'\x7f-\x9f]+$`
	Pattern string `json:"pattern"`
	// Access is read, write or readwrite.
	// +kubebuilder:default=readwrite
	Access KeyAccess `json:"access,omitempty"`
}
