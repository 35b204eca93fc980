// Package admission defaults and validates manifests with the API server's own code, on the shipped CRDs.
package admission

import (
	"context"
	"encoding/json"
	"fmt"
	"sync"

	"k8s.io/apiextensions-apiserver/pkg/apis/apiextensions"
	apiextensionsv1 "k8s.io/apiextensions-apiserver/pkg/apis/apiextensions/v1"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/cel"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/defaulting"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/listtype"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/objectmeta"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/schema/pruning"
	"k8s.io/apiextensions-apiserver/pkg/apiserver/validation"
	metavalidation "k8s.io/apimachinery/pkg/api/validation"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/runtime"
	"k8s.io/apimachinery/pkg/util/validation/field"
	celconfig "k8s.io/apiserver/pkg/apis/cel"

	"github.com/valkeyoperator/valkey-operator/deploy"
)

// definition is one CRD. Compiling its validators is slow, and defaulting does not need them.
type definition struct {
	structure *schema.Structural
	openAPI   func() (validation.SchemaValidator, error)
	rules     func() *cel.Validator
}

var definitions = sync.OnceValues(func() (map[string]*definition, error) {
	var list apiextensionsv1.CustomResourceDefinitionList
	if err := json.Unmarshal(deploy.CRDs, &list); err != nil {
		return nil, fmt.Errorf("reading the CRDs: %w", err)
	}
	byKind := map[string]*definition{}
	for _, crd := range list.Items {
		var props apiextensions.JSONSchemaProps
		err := apiextensionsv1.Convert_v1_JSONSchemaProps_To_apiextensions_JSONSchemaProps(crd.Spec.Versions[0].Schema.OpenAPIV3Schema, &props, nil)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", crd.Name, err)
		}
		structure, err := schema.NewStructural(&props)
		if err != nil {
			return nil, fmt.Errorf("reading %s: %w", crd.Name, err)
		}
		byKind[crd.Spec.Names.Kind] = &definition{
			structure: structure,
			openAPI: sync.OnceValues(func() (validation.SchemaValidator, error) {
				validator, _, err := validation.NewSchemaValidator(&props)
				return validator, err
			}),
			rules: sync.OnceValue(func() *cel.Validator { return cel.NewValidator(structure, true, celconfig.PerCallLimit) }),
		}
	}
	return byKind, nil
})

// Default fills in a custom resource's defaults, in place. It leaves other kinds alone.
func Default(kind string, object map[string]any) error {
	byKind, err := definitions()
	if crd := byKind[kind]; crd != nil {
		crd.fill(object)
	}
	return err
}

func (crd *definition) fill(object map[string]any) map[string]any {
	delete(object, "status")
	defaulting.PruneNonNullableNullsWithoutDefaults(object, crd.structure)
	defaulting.Default(object, crd.structure)
	return object
}

// Validate returns the reasons for which the API server would refuse object, with kubectl's
// strict field checks. old is nil for a new object. Of built-in kinds it checks the metadata.
func Validate(object, old map[string]any, namespace string) (field.ErrorList, error) {
	byKind, err := definitions()
	if err != nil {
		return nil, err
	}
	object = runtime.DeepCopyJSON(object)
	refusals := validateMetadata(object, namespace)
	kind, _ := object["kind"].(string)
	crd := byKind[kind]
	if crd == nil || len(refusals) > 0 {
		return refusals, nil
	}

	crd.fill(object)
	unknown := pruning.PruneWithOptions(object, crd.structure, true, schema.UnknownFieldPathOptions{TrackUnknownFieldPaths: true})
	openAPI, err := crd.openAPI()
	if err != nil {
		return nil, err
	}
	refusals = append(unknownFields(unknown), validation.ValidateCustomResource(nil, object, openAPI)...)
	refusals = append(refusals, listtype.ValidateListSetsAndMaps(nil, crd.structure, object)...)
	if len(refusals) > 0 {
		return refusals, nil
	}

	var before any
	if old != nil {
		before = crd.fill(runtime.DeepCopyJSON(old))
	}
	refusals, _ = crd.rules().Validate(context.Background(), nil, crd.structure, object, before, celconfig.RuntimeCELCostBudget)
	return refusals, nil
}

func validateMetadata(object map[string]any, namespace string) field.ErrorList {
	path := field.NewPath("metadata")
	meta, found, unknown, err := objectmeta.GetObjectMetaWithOptions(object, objectmeta.ObjectMetaOptions{ReturnUnknownFieldPaths: true})
	if err != nil {
		return field.ErrorList{field.Invalid(path, field.OmitValueType{}, err.Error())}
	}
	if !found {
		meta = &metav1.ObjectMeta{}
	}
	meta.Namespace = namespace
	return append(unknownFields(unknown), metavalidation.ValidateObjectMeta(meta, namespace != "", metavalidation.NameIsDNSSubdomain, path)...)
}

func unknownFields(paths []string) (refusals field.ErrorList) {
	for _, path := range paths {
		refusals = append(refusals, &field.Error{Type: field.ErrorTypeForbidden, Field: path, Detail: "unknown field"})
	}
	return refusals
}
