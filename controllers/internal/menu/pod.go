package menu

import (
	"cmp"
	"fmt"
	"maps"
	"slices"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
	"k8s.io/apimachinery/pkg/util/validation"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// maxAnnotationBytes leaves room on a pod for the annotations of its cluster.
const maxAnnotationBytes = 64 << 10

// overlayPod takes each option from near if it sets it. An empty list or map is set, and clears the base's.
func overlayPod(base, near *v1.PodOptions) *v1.PodOptions {
	if base == nil {
		return near
	}
	merged := *base
	merged.PriorityClassName = cmp.Or(near.PriorityClassName, base.PriorityClassName)
	merged.ServiceAccountName = cmp.Or(near.ServiceAccountName, base.ServiceAccountName)
	merged.SecurityContext = cmp.Or(near.SecurityContext, base.SecurityContext)
	if near.Tolerations != nil {
		merged.Tolerations = near.Tolerations
	}
	if near.ImagePullSecrets != nil {
		merged.ImagePullSecrets = near.ImagePullSecrets
	}
	if near.Labels != nil {
		merged.Labels = near.Labels
	}
	if near.Annotations != nil {
		merged.Annotations = near.Annotations
	}
	return &merged
}

// checkPod finds the labels and annotations that no pod could carry.
func checkPod(pod *v1.PodOptions) error {
	for _, key := range slices.Sorted(maps.Keys(pod.Labels)) {
		if faults := append(validation.IsQualifiedName(key), validation.IsValidLabelValue(pod.Labels[key])...); len(faults) > 0 {
			return fmt.Errorf("pod label %.80q: %s", key, faults[0])
		}
	}
	size := 0
	for _, key := range slices.Sorted(maps.Keys(pod.Annotations)) {
		if faults := validation.IsQualifiedName(strings.ToLower(key)); len(faults) > 0 {
			return fmt.Errorf("pod annotation %.80q: %s", key, faults[0])
		}
		if size += len(key) + len(pod.Annotations[key]); size > maxAnnotationBytes {
			return fmt.Errorf("the pod annotations pass %d KiB at %q", maxAnnotationBytes>>10, key)
		}
	}
	return nil
}

func checkResources(field string, resources *v1.Resources) error {
	if resources == nil {
		return nil
	}
	return cmp.Or(checkQuantity(field, "cpu", resources.CPU), checkQuantity(field, "memory", resources.Memory))
}

// maxQuantity is an exbibyte, past which byte counts would overflow.
const maxQuantity = 1 << 60

func checkQuantity(field, name, text string) error {
	if text == "" {
		return nil
	}
	quantity, err := resource.ParseQuantity(text)
	if err != nil || quantity.Sign() < 0 || quantity.CmpInt64(maxQuantity) > 0 {
		return fmt.Errorf("%s.%s is %q, which is not a quantity from 0 to 1Ei", field, name, text)
	}
	return nil
}
