package v1alpha1

type AclBinding struct {
	Username       string       `json:"username"`
	PasswordHashes []string     `json:"passwordHashes"`
	Permissions    []Permission `json:"permissions"`
}
type Permission struct {
	RoleRef  string    `json:"roleRef"`
	Keys     []KeyRule `json:"keys"`
	Channels []string  `json:"channels,omitempty"`
}
type KeyAccess string

const (
	KeyRead      KeyAccess = "read"
	KeyWrite     KeyAccess = "write"
	KeyReadWrite KeyAccess = "readwrite"
)

type KeyRule struct {
	Pattern string    `json:"pattern"`
	Access  KeyAccess `json:"access,omitempty"`
}
