package v1alpha1

// EndpointType is the kind of address that clients are redirected to.
// +kubebuilder:validation:Enum=IP;Hostname
type EndpointType string

const (
	// EndpointIP sends clients to pod addresses.
	EndpointIP EndpointType = "IP"
	// EndpointHostname sends clients to {pod}.{cluster}.{namespace}.svc.{clusterDomain}.
	EndpointHostname EndpointType = "Hostname"
)

// Networking says how members name themselves to clients.
// +kubebuilder:validation:XValidation:rule="!has(self.tls)",message="networking.tls is not supported: use spec.tls.secretRef",fieldPath=".tls"
type Networking struct {
	// PreferredEndpointType is IP or Hostname. Unset means Hostname with TLS, else IP.
	PreferredEndpointType EndpointType `json:"preferredEndpointType,omitempty"`
	// ClusterDomain is the DNS domain of the Kubernetes cluster. A trailing dot is accepted.
	// +kubebuilder:default=cluster.local
	// +kubebuilder:validation:MaxLength=254
	// +kubebuilder:validation:Pattern=`^[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?(\.[a-zA-Z0-9]([-a-zA-Z0-9]*[a-zA-Z0-9])?)*\.?$`
	ClusterDomain string `json:"clusterDomain,omitempty"`
	// Expose gives the cluster addresses that outlast its pods. It changes in place, and replaces no pod.
	Expose *Expose `json:"expose,omitempty"`
	// TLS is always refused: use spec.tls. It is in the schema because an unknown field
	// could be dropped, which would start a plaintext cluster.
	// +kubebuilder:pruning:PreserveUnknownFields
	TLS *MisplacedTLS `json:"tls,omitempty"`
}

// MisplacedTLS stands for TLS options under networking, where they are refused.
type MisplacedTLS struct{}

// ExposeType is the type of the Service that a cluster is exposed through.
// +kubebuilder:validation:Enum=ClusterIP;LoadBalancer
type ExposeType string

const (
	// ExposeClusterIP serves clients inside Kubernetes.
	ExposeClusterIP ExposeType = "ClusterIP"
	// ExposeLoadBalancer serves those outside too.
	ExposeLoadBalancer ExposeType = "LoadBalancer"
)

// ConditionExposed is among a cluster's conditions while it is exposed, or is to be.
const ConditionExposed = "Exposed"

const (
	// AnnotationPort is a ValkeyNode's port on the Service that its cluster is exposed through.
	AnnotationPort = Prefix + "port"
	// AnnotationGuides lists, on a port's EndpointSlice, the members that it has led to while it was not announced.
	AnnotationGuides = Prefix + "guides"
	// AnnotationLedTo lists, on a port's EndpointSlice, the last addresses that it led to before its present one.
	AnnotationLedTo = Prefix + "led-to"
	// AnnotationExposeKeys lists the annotations of that Service that come from expose.annotations.
	AnnotationExposeKeys = Prefix + "expose-annotations"
)

// Expose asks for the Service {cluster}-ports, with a port for each member. Members send clients there.
type Expose struct {
	// Type is ClusterIP, for at most 200 members, or LoadBalancer, for at most 45. LoadBalancer needs
	// TLS, bound users and the config's policy.allowLoadBalancer.
	// +kubebuilder:default=ClusterIP
	Type ExposeType `json:"type,omitempty"`
	// Hostname is a DNS name that you point at the Service. It takes the place of the Service's or the
	// load balancer's own in status.endpoint and, if the endpoint type is Hostname, in redirects.
	// +kubebuilder:validation:MaxLength=253
	// +kubebuilder:validation:Pattern=`^[a-z0-9]([-a-z0-9]*[a-z0-9])?(\.[a-z0-9]([-a-z0-9]*[a-z0-9])?)*$`
	Hostname string `json:"hostname,omitempty"`
	// Annotations are kept on the Service. Keys under valkey.gomomento.com/ are refused.
	// +kubebuilder:validation:MaxProperties=64
	// +kubebuilder:validation:XValidation:rule="self.all(key, !key.startsWith('valkey.gomomento.com/'))",message="keys under valkey.gomomento.com/ are reserved for the operator"
	// +kubebuilder:validation:XValidation:rule="self.all(key, key.matches('^([A-Za-z0-9]([-A-Za-z0-9.]{0,251}[A-Za-z0-9])?/)?[A-Za-z0-9]([-A-Za-z0-9_.]{0,61}[A-Za-z0-9])?$'))",message="each key must be an annotation name, such as example.com/team"
	// +kubebuilder:validation:XValidation:rule="self.map(key, key.size() + self[key].size()).sum() <= 65536",message="keys and values may hold at most 65536 characters in all"
	Annotations map[string]string `json:"annotations,omitempty"`
}
