package menu

import (
	"fmt"
	"strconv"
	"strings"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// oldestMajor is the first Valkey with atomic slot migration.
const oldestMajor = 9

// imageReference returns what a pod pulls, or why no pod may run it.
func imageReference(image *v1.ValkeyImage) (string, error) {
	version := strings.TrimPrefix(image.Spec.Version, "v")
	digits := len(version) - len(strings.TrimLeft(version, "0123456789"))
	major, err := strconv.Atoi(version[:digits])
	if err != nil {
		return "", fmt.Errorf("ValkeyImage %q: version %.40q is not a version number such as 9.0.3", image.Name, image.Spec.Version)
	}
	if major < oldestMajor {
		return "", fmt.Errorf("ValkeyImage %q: version %.40s is below %d.0, the oldest that the operator supports", image.Name, image.Spec.Version, oldestMajor)
	}
	reference := image.Spec.Repository + ":" + image.Spec.Tag
	if image.Spec.Digest != "" {
		reference += "@" + image.Spec.Digest
	}
	return reference, nil
}
