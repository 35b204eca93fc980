package runner

import (
	"cmp"
	"errors"
	"fmt"
	"maps"
	"slices"
	"strconv"
	"strings"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"k8s.io/client-go/util/retry"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

func (r *run) apply(manifest scenario.Manifest) error {
	object, err := manifest.Object()
	if err != nil {
		return err
	}
	words := string(manifest.Kind()) + " " + object.GetName()
	if cluster, isCluster := object.(*v1alpha1.ValkeyCluster); isCluster {
		words += fmt.Sprintf(": shards %d, replicasPerShard %d", cluster.Spec.Shards, cluster.Spec.ReplicasPerShard)
	}
	r.tell(record.Edit, nil, "apply", "%s", words)
	return r.put(object)
}

// put creates an object, or replaces the one of its name. What others have added to its metadata stays.
func (r *run) put(object client.Object) error {
	kind := store.KindOf(object)
	object.SetResourceVersion("")
	err := r.world.Create(r.ctx, object)
	if apierrors.IsAlreadyExists(err) {
		err = r.update(kind, client.ObjectKeyFromObject(object), func(current client.Object) (client.Object, error) {
			object.SetLabels(overlay(current.GetLabels(), object.GetLabels()))
			object.SetAnnotations(overlay(current.GetAnnotations(), object.GetAnnotations()))
			if namespace, is := current.(*corev1.Namespace); is {
				object.(*corev1.Namespace).Spec = namespace.Spec
			}
			object.SetFinalizers(current.GetFinalizers())
			object.SetOwnerReferences(current.GetOwnerReferences())
			object.SetUID(current.GetUID())
			object.SetResourceVersion(current.GetResourceVersion())
			return object, nil
		})
	}
	return r.edited(kind, err)
}

func overlay(under, over map[string]string) map[string]string {
	merged := map[string]string{}
	maps.Copy(merged, under)
	maps.Copy(merged, over)
	return merged
}

func (r *run) update(kind kube.Kind, key types.NamespacedName, change func(client.Object) (client.Object, error)) error {
	return retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		object, err := r.world.Get(r.ctx, kind, key)
		if err != nil {
			return err
		}
		if object, err = change(object); err != nil {
			return err
		}
		return r.world.Update(r.ctx, object)
	})
}

// edited ends an edit. A refusal fails the step, and any other error the world.
func (r *run) edited(kind kube.Kind, err error) error {
	if _, refused := errors.AsType[*apierrors.StatusError](err); refused {
		return r.cannot("the API server answered: %v", err)
	}
	if err == nil && (kind == kube.ValkeyConfig || kind == kube.ValkeyImage) {
		r.checker.Menu, err = r.checker.Menu.Reread(r.ctx, r.world)
	}
	return err
}

// targets returns the objects that a reference means, and words for them.
func (r *run) targets(ref scenario.Ref, c *cluster) (kind kube.Kind, keys []types.NamespacedName, words string, err error) {
	kind, key := ref.Resolve(c.Key)
	if ref.Of == nil {
		return kind, []types.NamespacedName{key}, key.Name, nil
	}
	pick := r.picker(c)
	if kind == kube.Node {
		hosts, words, err := pick.Hosts(ref.Of)
		for _, host := range hosts {
			keys = append(keys, types.NamespacedName{Name: host})
		}
		return kind, keys, words, err
	}
	keys, words, err = pick.Pods(ref.Of, func(m *world.Member) bool { return kind != kube.Pod || m.Pod != nil })
	switch {
	case err != nil:
	case kind == kube.ConfigMap:
		for i := range keys {
			keys[i].Name += "-config"
		}
	case kind == kube.Budget:
		keys, err = r.budgetsOf(c, pick.members(ref.Of))
	}
	return kind, keys, words, err
}

func (r *run) budgetsOf(c *cluster, members []*world.Member) (keys []types.NamespacedName, err error) {
	budgets, err := r.world.List(r.ctx, kube.Budget, c.Key)
	for _, budget := range budgets {
		if slices.ContainsFunc(members, func(m *world.Member) bool { return strings.HasSuffix(budget.GetName(), "-"+strconv.Itoa(m.Shard)) }) {
			keys = append(keys, client.ObjectKeyFromObject(budget))
		}
	}
	return keys, err
}

func (r *run) patch(patch *scenario.Patch, c *cluster) error {
	kind, keys, words, err := r.targets(patch.Ref, c)
	if err != nil {
		return err
	}
	if r.story != nil {
		body := scenario.Describe(patch.Body())
		if kind == kube.Secret {
			body = "new contents"
		}
		r.tell(record.Edit, nil, "patch", "%s %s: %s", kind, words, body)
	}
	r.meddle(kind, keys, c)
	for _, key := range keys {
		if kind == kube.ValkeyCluster && key == c.Key && r.protected(key) && r.world.Truth().Cluster(key).Object.DeletionTimestamp != nil {
			// The patch may let the deletion go on.
			err = cmp.Or(err, r.dismissClients(c))
		}
		err = cmp.Or(err, r.update(kind, key, func(current client.Object) (client.Object, error) {
			manifest, err := scenario.ManifestOf(current)
			if err != nil {
				return nil, err
			}
			return patch.Onto(manifest).Object()
		}))
	}
	return r.edited(kind, err)
}

func (r *run) protected(key types.NamespacedName) bool {
	now := r.world.Truth().Cluster(key)
	return !now.Deleted() && now.Object.Spec.DeletionProtection
}

// meddle excuses what follows from an edit of the objects that carry names and budgets, or of the passwords that let the operator in.
func (r *run) meddle(kind kube.Kind, keys []types.NamespacedName, c *cluster) {
	if kind == kube.Secret && c != nil && slices.Contains(keys, world.AuthSecret(c.Key)) {
		r.excuse(c, invariant.Hindered, nil)
	}
	if kind == kube.Service || kind == kube.Budget || kind == kube.Pod || kind == kube.ValkeyNode {
		r.excuse(c, invariant.Upset, nil)
	}
}

func (r *run) delete(deletion *scenario.Delete, c *cluster) error {
	kind, keys, words, err := r.targets(deletion.Ref, c)
	if err != nil {
		return err
	}
	r.meddle(kind, keys, c)
	if kind == kube.Budget && c != nil {
		r.checker.BudgetDeleted(c.Key, r.world.Truth().At)
	}
	verb := r.step.Verb().Name
	switch kind {
	case kube.Pod, kube.ValkeyNode:
		r.result.Faults[verb]++
		r.excuse(c, invariant.Damaged, nil)
		r.tell(record.Fault, c, verb, "%s %s", kind, words)
	case kube.Node:
		r.result.Faults[verb]++
		r.excuseOccupants(keys)
		r.tell(record.Fault, nil, verb, "%s", words)
	default:
		r.tell(record.Edit, nil, verb, "%s %s", kind, words)
	}
	options := []client.DeleteOption{client.PropagationPolicy(cmp.Or(metav1.DeletionPropagation(deletion.Propagation), metav1.DeletePropagationBackground))}
	if deletion.Force {
		options = append(options, client.GracePeriodSeconds(0))
	}
	for _, key := range keys {
		for _, doomed := range r.clusters {
			if kind == kube.ValkeyCluster && doomed.Key == key && !r.protected(key) {
				err = cmp.Or(err, r.dismissClients(doomed))
			}
		}
		object, _ := kind.New()
		object.SetNamespace(key.Namespace)
		object.SetName(key.Name)
		err = cmp.Or(err, r.world.Delete(r.ctx, object, options...))
	}
	return r.edited(kind, err)
}

// excuseOccupants: removing a Node damages only the clusters that have a member on it.
func (r *run) excuseOccupants(hosts []types.NamespacedName) {
	truth := r.world.Truth()
	for _, c := range r.clusters {
		for _, m := range truth.Cluster(c.Key).Where(func(m *world.Member) bool { return m.Pod != nil || m.Server != nil }) {
			if slices.Contains(hosts, types.NamespacedName{Name: m.Host}) {
				r.excuse(c, invariant.Damaged, []string{m.Host})
			}
		}
	}
}

func (r *run) evict(victims scenario.Victims, c *cluster) error {
	pods, words, err := r.picker(c).Pods(victims, func(m *world.Member) bool { return m.Pod != nil })
	if err != nil {
		return err
	}
	r.result.Faults["evict"]++
	r.excuse(c, invariant.Upset, nil)
	r.tell(record.Fault, c, "evict", "%s", words)
	for _, pod := range pods {
		if err := r.world.Evict(r.ctx, pod); apierrors.IsTooManyRequests(err) {
			r.tell(record.Happening, c, "budget", "the eviction of %s is refused", pod.Name)
		} else if client.IgnoreNotFound(err) != nil {
			return r.edited(kube.Pod, err)
		}
	}
	return nil
}

func (r *run) wipeStatus(c *cluster) error {
	r.tell(record.Fault, c, "wipeStatus", "the cluster's status is emptied")
	r.result.Faults["wipeStatus"]++
	return r.edited(kube.ValkeyCluster, retry.RetryOnConflict(retry.DefaultBackoff, func() error {
		object, err := r.world.Get(r.ctx, kube.ValkeyCluster, c.Key)
		if err != nil {
			return err
		}
		wiped := object.(*v1alpha1.ValkeyCluster).DeepCopy()
		wiped.Status = v1alpha1.ValkeyClusterStatus{}
		return r.world.UpdateStatus(r.ctx, wiped)
	}))
}
