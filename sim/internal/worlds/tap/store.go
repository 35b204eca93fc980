package tap

import (
	"context"

	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/internal/mover/vault"
)

// Store passes each call to an object store through the hooks for reads, since no invariant judges one by the state that it meets.
func Store(inner controllers.Store, hooks Hooks) controllers.Store { return tappedStore{inner, hooks} }

type tappedStore struct {
	inner controllers.Store
	hooks Hooks
}

func (s tappedStore) Probe(ctx context.Context, folder string) error {
	_, err := read(s.hooks, func() (struct{}, error) { return struct{}{}, s.inner.Probe(ctx, folder) })
	return err
}

func (s tappedStore) Describe(ctx context.Context, path string) (vault.Contents, error) {
	return read(s.hooks, func() (vault.Contents, error) { return s.inner.Describe(ctx, path) })
}

func (s tappedStore) Folders(ctx context.Context, folder string) ([]string, error) {
	return read(s.hooks, func() ([]string, error) { return s.inner.Folders(ctx, folder) })
}

func (s tappedStore) Delete(ctx context.Context, folder string) error {
	_, err := read(s.hooks, func() (struct{}, error) { return struct{}{}, s.inner.Delete(ctx, folder) })
	return err
}
