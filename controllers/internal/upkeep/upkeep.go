// Package upkeep keeps a cluster's supporting objects right, and records what was observed of its
// members. None of that is an action: it changes no member.
package upkeep

import (
	"context"
	"errors"
	"io"
	"sync"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/owned"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Chore is a write that is due. Chores of one kind do not depend on each other.
type Chore func(ctx context.Context, api kube.API) error

// Chores are the writes that a look found to be due.
type Chores struct {
	// Objects put supporting objects right. Records note what was seen of members.
	Objects, Records []Chore
}

// Memo remembers which versions of objects were found right, to save rendering them again. What a
// patch of the operator's left counts as right too: if a policy has undone it, another would fare no better.
type Memo struct {
	mu    sync.Mutex
	right map[types.UID]version
	// recorded has the last finding that each member's objects agreed with, by name.
	recorded map[string]*finding
}

// version is that of an object, and of what it is rendered from.
type version struct {
	resource string
	replicas int
	acl      string
	other    string
}

func (m *Memo) note(uid types.UID, v version) {
	m.mu.Lock()
	defer m.mu.Unlock()
	m.right[uid] = v
}

// Due lists what has to be written. It writes nothing itself.
func Due(look *observe.Look, memo *Memo, random io.Reader) Chores {
	if memo.right == nil || len(memo.right) > 4*len(look.Members)+2*look.Exposure.PortCount()+8 {
		memo.right, memo.recorded = map[types.UID]version{}, map[string]*finding{}
	}
	k := keeper{Look: look, memo: memo, files: look.FileRevisions()}
	k.secrets(random)
	k.aclFile()
	k.service()
	k.exposure()
	k.budgets()
	k.leftovers()
	for _, m := range look.Members {
		k.conf(m)
		k.ownPod(m)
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
	memo  *Memo
	files string
	due   Chores
}

// keep schedules a chore unless have, which may be nil, is as render would make it. mend copies
// the content of want into an object, and reports whether that changed it.
func keep[T owned.Object](k *keeper, have T, owner metav1.Object, render func() T, mend func(into, want T) bool) {
	keepFrom(k, "", have, owner, render, mend)
}

// keepFrom is keep for an object that is rendered from more. inputs changes whenever that does.
func keepFrom[T owned.Object](k *keeper, inputs string, have T, owner metav1.Object, render func() T, mend func(into, want T) bool) {
	var none T
	if have != none && k.memo.right[have.GetUID()] == k.versionOf(have, inputs) {
		return
	}
	want := render()
	if have != none && metav1.IsControlledBy(have, owner) && owned.Mended(have, want, mend) == none {
		k.memo.note(have.GetUID(), k.versionOf(have, inputs))
		return
	}
	k.due.Objects = append(k.due.Objects, func(ctx context.Context, api kube.API) error {
		kept, err := owned.Ensure(ctx, api, owner, want, mend)
		if err == nil {
			k.memo.note(kept.GetUID(), k.versionOf(kept, inputs))
		}
		return err
	})
}

func (k *keeper) versionOf(object metav1.Object, inputs string) version {
	return version{object.GetResourceVersion(), k.Replicas, k.Keys.ACL.Revision, inputs}
}
