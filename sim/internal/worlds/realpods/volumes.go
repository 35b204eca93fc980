package realpods

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
)

// volumes lays a container's mounts out under root.
type volumes struct {
	root   string
	mounts []corev1.VolumeMount
	// args are the server's arguments. A mounted file that they name is its configuration.
	args []string
	// quotedMount finds a mount's path at the start of a value in the configuration.
	quotedMount *regexp.Regexp
}

func newVolumes(root string, mounts []corev1.VolumeMount, args []string) *volumes {
	paths := make([]string, len(mounts))
	for i, mount := range mounts {
		paths[i] = regexp.QuoteMeta(mount.MountPath)
	}
	return &volumes{
		root: root, mounts: mounts, args: args,
		quotedMount: regexp.MustCompile(`(?m)^(\S+ ")((?:` + strings.Join(paths, "|") + `)[/"])`),
	}
}

// hostWords maps the arguments that are paths within a mount.
func (v *volumes) hostWords(words []string) []string {
	words = slices.Clone(words)
	for i, word := range words {
		if slices.ContainsFunc(v.mounts, func(m corev1.VolumeMount) bool { return strings.HasPrefix(word+"/", m.MountPath+"/") }) {
			words[i] = v.root + word
		}
	}
	return words
}

// write puts the files in place. Each read-only mount is a link to a folder,
// so that all its files change in one step, as they do under a kubelet.
func (v *volumes) write(files platform.Files) error {
	for _, mount := range v.mounts {
		target := filepath.Join(v.root, mount.MountPath)
		if !mount.ReadOnly {
			if err := os.MkdirAll(target, 0o700); err != nil {
				return err
			}
			continue
		}
		folder, err := v.fill(mount, files)
		if err != nil {
			return err
		}
		if err := os.MkdirAll(filepath.Dir(target), 0o700); err != nil {
			return err
		}
		if err := os.Symlink(folder, target+".next"); err != nil {
			return err
		}
		if err := os.Rename(target+".next", target); err != nil {
			return err
		}
	}
	return nil
}

// fill writes one mount's files to a new folder.
func (v *volumes) fill(mount corev1.VolumeMount, files platform.Files) (string, error) {
	folder, err := os.MkdirTemp(v.root, "."+mount.Name+"-")
	if err != nil {
		return "", err
	}
	for path, text := range files {
		name, inside := strings.CutPrefix(path, mount.MountPath+"/")
		if !inside {
			continue
		}
		if slices.Contains(v.args, path) {
			text = v.quotedMount.ReplaceAllString(text, "${1}"+strings.ReplaceAll(v.root, "$", "$$")+"${2}")
		}
		if err := os.WriteFile(filepath.Join(folder, name), []byte(text), 0o600); err != nil {
			return "", err
		}
	}
	return folder, nil
}
