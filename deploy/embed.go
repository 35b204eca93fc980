// Package deploy holds the manifests that install the operator.
package deploy

import _ "embed" // for go:embed

// CRDs is crds.json: a v1 List of the five CustomResourceDefinitions.
//
//go:embed crds.json
var CRDs []byte
