package deploy

import _ "embed"

// Operator is operator.yaml: the operator's Namespace, ServiceAccount, rights, ConfigMap and Deployment.
//
//go:embed operator.yaml
var Operator []byte

// Roles is roles.yaml: the ClusterRoles valkey-tenant, valkey-menu-reader and valkey-platform.
//
//go:embed roles.yaml
var Roles []byte
