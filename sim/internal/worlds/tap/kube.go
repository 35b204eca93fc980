// Package tap wraps the operator's two ports, so that a world can delay, fail and report their calls.
package tap

import (
	"context"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Hooks stand between the operator and a port. Reads from the cache pass them by.
type Hooks struct {
	// Ask comes before a read, which is not sent if it fails. Hear, which may be nil, comes after one that was.
	Ask  func() error
	Hear func(error)
	// Write is given the verb and arguments of the call. It decides whether and when to call send, and what the operator is told.
	Write func(call world.Call, send func() error) error
}

func read[T any](hooks Hooks, send func() (T, error)) (reply T, err error) {
	if err := hooks.Ask(); err != nil {
		return reply, err
	}
	if reply, err = send(); hooks.Hear != nil {
		hooks.Hear(err)
	}
	return reply, err
}

// Kube returns api with hooks round its requests. api must be a kube.Resizer too.
func Kube(api kube.API, hooks Hooks) kube.API {
	return &tappedKube{api, &tappedReader{api.Live(), hooks}, hooks}
}

type tappedKube struct {
	api   kube.API
	live  kube.Reader
	hooks Hooks
}

func (k *tappedKube) Cached() kube.Reader { return k.api.Cached() }

func (k *tappedKube) Live() kube.Reader { return k.live }

func (k *tappedKube) Create(ctx context.Context, object client.Object) error {
	return k.hooks.Write(world.Call{Verb: world.Create, Object: object}, func() error { return k.api.Create(ctx, object) })
}

func (k *tappedKube) Patch(ctx context.Context, before, after client.Object) error {
	return k.hooks.Write(world.Call{Verb: world.Patch, Object: after}, func() error { return k.api.Patch(ctx, before, after) })
}

func (k *tappedKube) PatchStatus(ctx context.Context, before, after client.Object) error {
	return k.hooks.Write(world.Call{Verb: world.PatchStatus, Object: after}, func() error { return k.api.PatchStatus(ctx, before, after) })
}

func (k *tappedKube) Relabel(ctx context.Context, before, after client.Object) error {
	return k.hooks.Write(world.Call{Verb: world.Relabel, Object: after}, func() error { return k.api.Relabel(ctx, before, after) })
}

func (k *tappedKube) Delete(ctx context.Context, object client.Object, grace kube.Grace) error {
	return k.hooks.Write(world.Call{Verb: world.Delete, Object: object}, func() error { return k.api.Delete(ctx, object, grace) })
}

func (k *tappedKube) Resize(ctx context.Context, before, after *corev1.Pod) error {
	return k.hooks.Write(world.Call{Verb: world.Resize, Object: after}, func() error { return k.api.(kube.Resizer).Resize(ctx, before, after) })
}

type tappedReader struct {
	reader kube.Reader
	hooks  Hooks
}

func (r *tappedReader) Get(ctx context.Context, kind kube.Kind, key types.NamespacedName) (client.Object, error) {
	return read(r.hooks, func() (client.Object, error) { return r.reader.Get(ctx, kind, key) })
}

func (r *tappedReader) List(ctx context.Context, kind kube.Kind, cluster types.NamespacedName) ([]client.Object, error) {
	return read(r.hooks, func() ([]client.Object, error) { return r.reader.List(ctx, kind, cluster) })
}
