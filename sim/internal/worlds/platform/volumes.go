package platform

import (
	"maps"
	"path"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

// volumePeriod is how often a kubelet refreshes mounted files unprompted.
const volumePeriod = time.Minute

type volumeState struct {
	files Files
	// due is the next refresh, and is zero while no source has changed.
	due time.Time
}

// source is a ConfigMap or Secret that a volume shows.
type source struct {
	kind     kube.Kind
	name     string
	items    []corev1.KeyToPath
	optional *bool
}

func eachSource(volume *corev1.Volume, visit func(source)) {
	switch {
	case volume.ConfigMap != nil:
		visit(source{kube.ConfigMap, volume.ConfigMap.Name, volume.ConfigMap.Items, volume.ConfigMap.Optional})
	case volume.Secret != nil:
		visit(source{kube.Secret, volume.Secret.SecretName, volume.Secret.Items, volume.Secret.Optional})
	case volume.Projected != nil:
		for _, s := range volume.Projected.Sources {
			if s.ConfigMap != nil {
				visit(source{kube.ConfigMap, s.ConfigMap.Name, s.ConfigMap.Items, s.ConfigMap.Optional})
			} else if s.Secret != nil {
				visit(source{kube.Secret, s.Secret.Name, s.Secret.Items, s.Secret.Optional})
			}
		}
	}
}

func (p *Platform) wakeMounts(change store.Change) {
	if change.After == nil {
		return
	}
	key := store.Key(change.After)
	for pod := range p.pods {
		mounts := false
		for i := range pod.Spec.Volumes {
			eachSource(&pod.Spec.Volumes[i], func(s source) { mounts = mounts || s.name == key.Name && s.kind == change.Kind })
		}
		if !mounts || pod.Namespace != key.Namespace {
			continue
		}
		if w := p.workers[pod.UID]; w != nil {
			if w.process != nil && w.volumes.due.IsZero() {
				w.volumes.due = nextTick(w.started, volumePeriod, p.config.Now())
			}
			p.agenda.soon(w.task)
		}
	}
}

func (p *Platform) refreshVolumes(w *worker, now time.Time) {
	if w.volumes.due.IsZero() || w.machine.state != NodeUp || !w.poked && !p.reached(w.task, w.volumes.due, now) {
		return
	}
	w.volumes.due = time.Time{}
	if files, _ := p.readVolumes(w); !maps.Equal(files, w.volumes.files) {
		w.volumes.files = files
		w.process.Mount(files)
	}
}

// readVolumes returns the container's files, and whether every source that is required exists.
// A volume whose source is missing keeps what it had.
func (p *Platform) readVolumes(w *worker) (files Files, complete bool) {
	files, complete = Files{}, true
	mounts := w.container().VolumeMounts
	for i := range w.pod.Spec.Volumes {
		volume := &w.pod.Spec.Volumes[i]
		content, found := Files{}, true
		eachSource(volume, func(s source) { found = p.readSource(w.pod.Namespace, s, content) && found })
		complete = complete && found
		for _, mount := range mounts {
			switch {
			case mount.Name != volume.Name:
			case !found || mount.SubPath != "" && w.process != nil:
				keepUnder(mount.MountPath, w.volumes.files, files)
			case mount.SubPath != "":
				files[mount.MountPath] = content[mount.SubPath]
			default:
				for name, text := range content {
					files[path.Join(mount.MountPath, name)] = text
				}
			}
		}
	}
	return files, complete
}

func keepUnder(dir string, from, to Files) {
	for name, text := range from {
		if name == dir || path.Dir(name) == path.Clean(dir) {
			to[name] = text
		}
	}
}

// readSource adds a source's files to content, and is false if something required is missing.
func (p *Platform) readSource(namespace string, s source, content Files) bool {
	var data map[string]string
	optional := s.optional != nil && *s.optional
	switch object := p.api.Get(s.kind, types.NamespacedName{Namespace: namespace, Name: s.name}).(type) {
	case *corev1.ConfigMap:
		data = object.Data
	case *corev1.Secret:
		data = make(map[string]string, len(object.Data))
		for key, value := range object.Data {
			data[key] = string(value)
		}
	default:
		return optional
	}
	if len(s.items) == 0 {
		maps.Copy(content, data)
	}
	for _, item := range s.items {
		if text, ok := data[item.Key]; ok {
			content[item.Path] = text
		}
	}
	return optional || !slices.ContainsFunc(s.items, func(item corev1.KeyToPath) bool { _, ok := data[item.Key]; return !ok })
}
