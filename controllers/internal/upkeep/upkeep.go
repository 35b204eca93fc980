// Package upkeep keeps a cluster's supporting objects right, and records what was observed of its
// members. None of that is an action: it changes no member.
package upkeep

import (
	"context"
	"errors"
	"fmt"
	"io"
	"maps"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Chore is a write that is due. Chores of one kind do not depend on each other.
type Chore func(ctx context.Context, api kube.API) error

// Chores are the writes that a look found to be due.
type Chores struct {
	// Objects put supporting objects right. Records note what was seen of members.
	Objects, Records []Chore
}

// Memo remembers which versions of objects were found right, to save rendering them again.
type Memo struct{ right map[types.UID]version }

type version struct {
	resource string
	replicas int
}

// Due lists what has to be written. It writes nothing itself.
func Due(look *observe.Look, memo *Memo, random io.Reader) Chores {
	if memo.right == nil || len(memo.right) > 4*len(look.Members)+8 {
		memo.right = map[types.UID]version{}
	}
	k := keeper{Look: look, memo: memo}
	k.secrets(random)
	k.aclFile()
	k.service()
	k.budgets()
	k.leftovers()
	for _, m := range look.Members {
		k.conf(m)
		k.record(m)
	}
	return k.due
}

// Any reports whether anything is due.
func (c Chores) Any() bool { return len(c.Objects)+len(c.Records) > 0 }

// Do carries the chores out, and returns what went wrong with each kind.
func (c Chores) Do(ctx context.Context, api kube.API, fanOut func(int, func(int))) (objects, records error) {
	run := func(chores []Chore) error {
		errs := make([]error, len(chores))
		if len(chores) > 0 {
			fanOut(len(chores), func(i int) { errs[i] = chores[i](ctx, api) })
		}
		return errors.Join(errs...)
	}
	// Files come first: a record may be what makes a kubelet read them.
	return run(c.Objects), run(c.Records)
}

type keeper struct {
	*observe.Look
	memo *Memo
	due  Chores
}

// Foreign is the error for an object that has one of the cluster's names, but another owner.
func Foreign(object client.Object) error {
	return fmt.Errorf("%s %s %s", kube.KindOf(object), object.GetName(), model.NotOurs)
}

type object interface {
	comparable
	client.Object
}

// keep schedules a chore unless have, which may be nil, is as render would make it. mend copies
// the content of want into an object, and reports whether that changed it.
func keep[T object](k *keeper, have T, owner metav1.Object, render func() T, mend func(into, want T) bool) {
	var none T
	if have != none {
		seen := version{have.GetResourceVersion(), k.Replicas}
		if k.memo.right[have.GetUID()] == seen {
			return
		}
		if metav1.IsControlledBy(have, owner) && mended(have, render(), mend) == none {
			k.memo.right[have.GetUID()] = seen
			return
		}
	}
	k.due.Objects = append(k.due.Objects, func(ctx context.Context, api kube.API) error {
		return Ensure(ctx, api, owner, render(), mend)
	})
}

// Ensure creates want, or mends the object that has its name, unless that is not the owner's.
func Ensure[T object](ctx context.Context, api kube.API, owner metav1.Object, want T, mend func(into, want T) bool) error {
	var none T
	have, err := kube.Find[T](ctx, api.Live(), client.ObjectKeyFromObject(want))
	switch {
	case err != nil:
		return err
	case have == none:
		return api.Create(ctx, want)
	case !metav1.IsControlledBy(have, owner):
		return Foreign(have)
	}
	if after := mended(have, want, mend); after != none {
		return api.Patch(ctx, have, after)
	}
	return nil
}

// mended returns a corrected copy of have, or nil if it is right.
func mended[T object](have, want T, mend func(into, want T) bool) T {
	after := have.DeepCopyObject().(T)
	labels, relabelled := overlay(after.GetLabels(), want.GetLabels())
	after.SetLabels(labels)
	if mend(after, want) || relabelled {
		return after
	}
	var none T
	return none
}

// overlay returns base with the entries of over, and whether that is any different. It never changes base.
func overlay(base, over map[string]string) (map[string]string, bool) {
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
