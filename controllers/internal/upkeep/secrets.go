package upkeep

import (
	"context"
	"io"
	"maps"
	"slices"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/controller/controllerutil"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/owned"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

func (k *keeper) secrets(random io.Reader) {
	keys := k.Keys
	if !keys.Whole() || !keys.Notes(&k.Wish.Logins.Logins) || !k.marked(keys.Auth) || !k.marked(keys.State) ||
		keys.Auth.DeletionTimestamp == nil && !controllerutil.ContainsFinalizer(keys.Auth, v1alpha1.FinalizerCluster) {
		k.due.Objects = append(k.due.Objects, func(ctx context.Context, api kube.API) error { return k.putPasswords(ctx, api, random) })
	}

	k.issuer(random)
	k.publish()

	// Only the first material is copied here. Renewal is an action, since members must follow it.
	tls := &keys.TLS
	var data map[string][]byte
	if tls.InForce() && !k.marked(tls.Secret) {
		data = tls.Secret.Data
	} else if !tls.InForce() {
		data = tls.Next
	}
	if data != nil {
		k.due.Objects = append(k.due.Objects, func(ctx context.Context, api kube.API) error {
			_, err := k.put(ctx, api, render.TLSSecretName(k.Cluster.Name), k.Objects.TLSCopy, tls.Secret, data)
			return err
		})
	}
}

func (k *keeper) marked(secret *corev1.Secret) bool {
	return metav1.IsControlledBy(secret, k.Cluster) && secret.Labels[v1alpha1.LabelManagedBy] == v1alpha1.ManagerName &&
		secret.Labels[v1alpha1.LabelInstance] == k.Cluster.Name
}

func (k *keeper) putPasswords(ctx context.Context, api kube.API, random io.Reader) error {
	data, err := k.Keys.AuthData(random)
	if err != nil {
		return err
	}
	auth, err := k.put(ctx, api, render.AuthSecretName(k.Cluster.Name), k.Objects.Auth, k.Keys.Auth, data, v1alpha1.FinalizerCluster)
	if err != nil {
		return err
	}
	// Users have to be tried on a running member. Until there is one, nobody gets in.
	users := render.UserLines(render.ClosedUsers())
	if k.Wish.ACLProblem == "" && k.Wish.Bindings == 0 {
		users = k.Wish.UserLines
	}
	if data, err = k.Keys.StateData(random, auth, users, &k.Wish.Logins.Logins); err != nil {
		return err
	}
	_, err = k.put(ctx, api, render.StateSecretName(k.Cluster.Name), k.Objects.State, k.Keys.State, data)
	return err
}

// put gives the named Secret its data and metadata. found is what has the name now, and own is the same if it is ours.
func (k *keeper) put(ctx context.Context, api kube.API, name string, found, own *corev1.Secret, data map[string][]byte, finalizers ...string) (*corev1.Secret, error) {
	meta := render.Meta(k.Cluster, name)
	if found == nil {
		meta.Finalizers = finalizers
		secret := &corev1.Secret{ObjectMeta: meta, Type: corev1.SecretTypeOpaque, Data: data}
		return secret, api.Create(ctx, secret)
	}
	if own == nil {
		return nil, owned.Foreign(found)
	}
	after := own.DeepCopy()
	after.Data = data
	after.Labels, _ = owned.Overlay(own.Labels, meta.Labels)
	owned.SetController(after, meta.OwnerReferences[0])
	changed := !k.marked(own) || !maps.EqualFunc(own.Data, data, slices.Equal)
	for _, finalizer := range finalizers {
		changed = own.DeletionTimestamp == nil && controllerutil.AddFinalizer(after, finalizer) || changed
	}
	if !changed {
		return own, nil
	}
	if err := owned.CheckAdoption(ctx, api, k.Cluster, own); err != nil {
		return nil, err
	}
	return after, api.Patch(ctx, own, after)
}
