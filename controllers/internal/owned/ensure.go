// Package owned creates, mends and removes the Kubernetes objects that a cluster owns, and leaves
// alone those that only have one of its names. Actions and upkeep both write through it.
package owned

import (
	"context"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Object is a pointer to a Kubernetes object, which may be nil.
type Object interface {
	comparable
	client.Object
}

// Ensure creates want, or mends the object that has its name, unless that is somebody else's.
// mend copies the content of want into an object, and reports whether that changed it.
func Ensure[T Object](ctx context.Context, api kube.API, owner metav1.Object, want T, mend func(into, want T) bool) (T, error) {
	var none T
	have, err := kube.Find[T](ctx, api.Live(), client.ObjectKeyFromObject(want))
	switch {
	case err != nil:
		return none, err
	case have == none:
		return want, api.Create(ctx, want)
	case !metav1.IsControlledBy(have, owner) && !model.Abandoned(have, want.GetLabels()[v1alpha1.LabelInstance], owner):
		return none, Foreign(have)
	}
	if after := Mended(have, want, mend); after != none {
		if err := CheckAdoption(ctx, api, owner, have); err != nil {
			return none, err
		}
		return after, api.Patch(ctx, have, after)
	}
	return have, nil
}

// CheckAdoption fails if an object that is about to be given to a cluster may have been orphaned by that very cluster's
// deletion, since the pass looked. It would go with the cluster after all. The object must have been read first.
func CheckAdoption(ctx context.Context, api kube.API, owner, object metav1.Object) error {
	cluster, isCluster := owner.(*v1alpha1.ValkeyCluster)
	if !isCluster || metav1.IsControlledBy(object, cluster) {
		return nil
	}
	now, err := kube.Find[*v1alpha1.ValkeyCluster](ctx, api.Live(), client.ObjectKeyFromObject(cluster))
	if err == nil && (now == nil || now.UID != cluster.UID || !now.DeletionTimestamp.Equal(cluster.DeletionTimestamp)) {
		return apierrors.NewNotFound(v1alpha1.GroupVersion.WithResource("valkeyclusters").GroupResource(), cluster.Name)
	}
	return err
}

// EnsureConf puts a member's valkey.conf in place.
func EnsureConf(ctx context.Context, api kube.API, node *v1alpha1.ValkeyNode) error {
	_, err := Ensure(ctx, api, node, render.Conf(node), MendData)
	return err
}

// Foreign is the error for an object that has one of the cluster's names, but another owner.
func Foreign(object client.Object) error {
	return model.NameTaken{Kind: string(kube.KindOf(object)), Name: object.GetName()}
}

// Mended returns a corrected copy of have, or nil if it is right.
func Mended[T Object](have, want T, mend func(into, want T) bool) T {
	after := have.DeepCopyObject().(T)
	labels, relabelled := Overlay(after.GetLabels(), want.GetLabels())
	after.SetLabels(labels)
	adopted := SetController(after, want.GetOwnerReferences()[0])
	if mend(after, want) || relabelled || adopted {
		return after
	}
	var none T
	return none
}

// MendData puts the entries of want into a ConfigMap, and keeps any others.
func MendData(into, want *corev1.ConfigMap) (changed bool) {
	into.Data, changed = Overlay(into.Data, want.Data)
	return changed
}

// SetController makes controller the object's, in place of any other, and reports whether that changed it.
func SetController(object metav1.Object, controller metav1.OwnerReference) bool {
	if now := metav1.GetControllerOfNoCopy(object); now != nil && now.UID == controller.UID {
		return false
	}
	others := slices.DeleteFunc(slices.Clone(object.GetOwnerReferences()), func(r metav1.OwnerReference) bool { return r.Controller != nil && *r.Controller })
	object.SetOwnerReferences(append(others, controller))
	return true
}

// Overlay returns base with the entries of over, and whether that is any different. It never changes base.
func Overlay(base, over map[string]string) (map[string]string, bool) {
	for key, value := range over {
		if base[key] != value {
			merged := make(map[string]string, len(base)+len(over))
			maps.Copy(merged, base)
			maps.Copy(merged, over)
			return merged, true
		}
	}
	return base, false
}
