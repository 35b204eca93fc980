package platform

import (
	"errors"
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
)

var storedKinds = store.Kinds()

// wakeCollector keeps the graph of owners, and wakes both ends of the edges that a change concerns.
func (p *Platform) wakeCollector(change store.Change) {
	var was, is []metav1.OwnerReference
	if change.Before != nil {
		was = change.Before.GetOwnerReferences()
	}
	if change.After != nil {
		is = change.After.GetOwnerReferences()
	}
	self := taskFor(jobCollect, change)
	if !slices.EqualFunc(was, is, func(a, b metav1.OwnerReference) bool { return a.UID == b.UID && blocks(a) == blocks(b) }) {
		for _, owner := range was {
			if p.dependents[owner.UID] = slices.DeleteFunc(p.dependents[owner.UID], func(t task) bool { return t == self }); len(p.dependents[owner.UID]) == 0 {
				delete(p.dependents, owner.UID)
			}
			p.agenda.soon(ownerTask(owner, self.key.Namespace))
		}
		for _, owner := range is {
			p.dependents[owner.UID] = append(p.dependents[owner.UID], self)
			p.agenda.soon(self)
		}
	}
	if change.After == nil || finalizing(change.After, metav1.FinalizerDeleteDependents) {
		for _, dependent := range p.dependents[change.Object().GetUID()] {
			p.agenda.soon(dependent)
		}
	}
	if change.After != nil && change.After.GetDeletionTimestamp() != nil {
		p.agenda.soon(self)
	}
}

func ownerTask(owner metav1.OwnerReference, namespace string) task {
	t := task{job: jobCollect, kind: kube.Kind(owner.Kind), key: types.NamespacedName{Name: owner.Name}}
	if store.Namespaced(t.kind) {
		t.key.Namespace = namespace
	}
	return t
}

func blocks(owner metav1.OwnerReference) bool {
	return owner.BlockOwnerDeletion != nil && *owner.BlockOwnerDeletion
}

func finalizing(object client.Object, finalizer string) bool {
	return object.GetDeletionTimestamp() != nil && slices.Contains(object.GetFinalizers(), finalizer)
}

// collect is the garbage collector's look at one object, as an owner and as a dependent.
func (p *Platform) collect(t task) error {
	object := p.api.Get(t.kind, t.key)
	switch {
	case object == nil:
		return nil
	case finalizing(object, metav1.FinalizerOrphanDependents):
		return p.orphanDependents(object)
	case finalizing(object, metav1.FinalizerDeleteDependents):
		return p.awaitDependents(object)
	case object.GetDeletionTimestamp() != nil:
		return nil
	}

	var kept []metav1.OwnerReference
	var options store.DeleteOptions
	for _, reference := range object.GetOwnerReferences() {
		if !slices.Contains(storedKinds, kube.Kind(reference.Kind)) {
			kept = append(kept, reference)
			continue
		}
		switch owner, err := p.owner(reference, t.key.Namespace); {
		case err != nil:
			return err
		case owner == nil:
		case !finalizing(owner, metav1.FinalizerDeleteDependents):
			kept = append(kept, reference)
		case len(p.dependents[object.GetUID()]) > 0:
			options.Policy = metav1.DeletePropagationForeground
		}
	}
	switch len(kept) {
	case len(object.GetOwnerReferences()):
		return nil
	case 0:
		return p.remove(object, options)
	}
	next := store.Shallow(object)
	next.SetOwnerReferences(kept)
	return p.api.Update(object, next)
}

// owner returns nil only on the server's own word, since a watch may show a dependent before its owner.
func (p *Platform) owner(reference metav1.OwnerReference, namespace string) (client.Object, error) {
	t := ownerTask(reference, namespace)
	if owner := p.api.Get(t.kind, t.key); owner != nil && owner.GetUID() == reference.UID {
		return owner, nil
	}
	owner, err := p.api.Fetch(t.kind, t.key)
	if apierrors.IsNotFound(err) || err == nil && owner.GetUID() != reference.UID {
		return nil, nil
	}
	return owner, err
}

func (p *Platform) orphanDependents(owner client.Object) error {
	for _, t := range slices.Clone(p.dependents[owner.GetUID()]) {
		dependent := p.api.Get(t.kind, t.key)
		next := store.Shallow(dependent)
		next.SetOwnerReferences(slices.DeleteFunc(slices.Clone(dependent.GetOwnerReferences()),
			func(r metav1.OwnerReference) bool { return r.UID == owner.GetUID() }))
		if err := p.api.Update(dependent, next); err != nil {
			return err
		}
	}
	return p.release(owner, metav1.FinalizerOrphanDependents)
}

func (p *Platform) awaitDependents(owner client.Object) error {
	for _, t := range p.dependents[owner.GetUID()] {
		for _, reference := range p.api.Get(t.kind, t.key).GetOwnerReferences() {
			if reference.UID == owner.GetUID() && blocks(reference) {
				return nil
			}
		}
	}
	return p.release(owner, metav1.FinalizerDeleteDependents)
}

func (p *Platform) release(object client.Object, finalizer string) error {
	next := store.Shallow(object)
	next.SetFinalizers(slices.DeleteFunc(slices.Clone(object.GetFinalizers()), func(f string) bool { return f == finalizer }))
	return p.api.Update(object, next)
}

// emptyNamespace deletes what a deleted namespace holds, and then lets it go.
func (p *Platform) emptyNamespace(t task, now time.Time) error {
	namespace := get[*corev1.Namespace](p.api, t.key)
	if namespace == nil || namespace.DeletionTimestamp == nil || len(namespace.Spec.Finalizers) == 0 {
		return nil
	}
	var errs []error
	empty := true
	for _, kind := range storedKinds {
		for _, object := range p.api.List(kind) {
			if object.GetNamespace() != namespace.Name {
				continue
			}
			empty = false
			if object.GetDeletionTimestamp() == nil {
				errs = append(errs, p.remove(object, store.DeleteOptions{Policy: metav1.DeletePropagationBackground}))
			}
		}
	}
	if empty {
		return p.api.Finalize(namespace)
	}
	p.agenda.at(t, now.Add(time.Second))
	return errors.Join(errs...)
}
