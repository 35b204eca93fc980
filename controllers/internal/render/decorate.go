package render

import (
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

const (
	safeToEvict = "cluster-autoscaler.kubernetes.io/safe-to-evict"
	// managedKeys lists the annotations that came from users, so that a removal can be
	// told from an annotation that some other controller added.
	managedKeys = v1.Prefix + "managed-annotations"
	// annotationRoom leaves some of Kubernetes' 256 KiB to the operator and to others.
	annotationRoom = 224 << 10
)

// Decorate returns nil if the pod has its identity labels and its users' annotations, and otherwise
// a shallow copy with new maps in which it has. It leaves the keys of others alone.
func Decorate(cluster *v1.ValkeyCluster, node *v1.ValkeyNode, pod *corev1.Pod) *corev1.Pod {
	wanted := annotationsFor(cluster, node)
	if identifies(pod.Labels, node) && wanted.heldBy(pod.Annotations) {
		return nil
	}
	decorated := *pod
	decorated.Labels = make(map[string]string, len(pod.Labels))
	maps.Copy(decorated.Labels, pod.Labels)
	maps.Copy(decorated.Labels, memberLabels(node))
	decorated.Annotations = wanted.applyTo(pod.Annotations)
	return &decorated
}

func identifies(labels map[string]string, node *v1.ValkeyNode) bool {
	var digits [11]byte
	return labels[v1.LabelName] == v1.AppName &&
		labels[v1.LabelInstance] == node.Spec.ClusterName &&
		labels[v1.LabelManagedBy] == v1.ManagerName &&
		labels[v1.LabelShardIndex] == string(strconv.AppendInt(digits[:0], int64(node.Spec.ShardIndex), 10))
}

// userAnnotations are the two sources of a pod's annotations. The config's beat the cluster's.
type userAnnotations struct {
	config, cluster map[string]string
}

func annotationsFor(cluster *v1.ValkeyCluster, node *v1.ValkeyNode) userAnnotations {
	wanted := userAnnotations{cluster: cluster.Spec.PodAnnotations}
	if node.Spec.Pod != nil {
		wanted.config = node.Spec.Pod.Annotations
	}
	// Healing must go on, so annotations that no pod could carry are left out.
	if annotationSize(wanted.config)+annotationSize(wanted.cluster) > annotationRoom {
		wanted.cluster = nil
	}
	return wanted
}

func annotationSize(annotations map[string]string) (size int) {
	for key, value := range annotations {
		size += 2*len(key) + 1 + len(value) // The key is in managedKeys too.
	}
	return size
}

func (u userAnnotations) lookup(key string) (string, bool) {
	if value, set := u.config[key]; set && usableKey(key) {
		return value, true
	}
	if value, set := u.cluster[key]; set && usableKey(key) && !interpretedByKubernetes(key) {
		return value, true
	}
	return "", false
}

// all yields each annotation that users want, once.
func (u userAnnotations) all(yield func(key, value string) bool) {
	for key := range u.config {
		if value, wanted := u.lookup(key); wanted && !yield(key, value) {
			return
		}
	}
	for key := range u.cluster {
		if _, beaten := u.config[key]; beaten {
			continue
		}
		if value, wanted := u.lookup(key); wanted && !yield(key, value) {
			return
		}
	}
}

func (u userAnnotations) heldBy(annotations map[string]string) bool {
	if _, chosen := u.lookup(safeToEvict); !chosen && annotations[safeToEvict] != "true" {
		return false
	}
	unlisted := 0
	for key, value := range u.all {
		if held, set := annotations[key]; !set || held != value {
			return false
		}
		unlisted++
	}
	for rest := annotations[managedKeys]; rest != ""; unlisted-- {
		var key string
		key, rest, _ = strings.Cut(rest, ",")
		if _, wanted := u.lookup(key); !wanted {
			return false
		}
	}
	return unlisted == 0
}

// applyTo returns a copy of annotations that holds what users want, and no longer what they once wanted.
func (u userAnnotations) applyTo(annotations map[string]string) map[string]string {
	applied := make(map[string]string, len(annotations))
	maps.Copy(applied, annotations)
	for key := range strings.SplitSeq(annotations[managedKeys], ",") {
		delete(applied, key)
	}
	delete(applied, managedKeys)
	applied[safeToEvict] = "true"
	var keys []string
	for key, value := range u.all {
		applied[key] = value
		keys = append(keys, key)
	}
	if len(keys) > 0 {
		slices.Sort(keys)
		applied[managedKeys] = strings.Join(keys, ",")
	}
	return applied
}
