package controllers

import (
	"context"
	"errors"
	"sync"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/staging"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// NewConfigReconciler returns the reconciler that writes the status of the ValkeyConfig in its
// request, and of every ValkeyImage. It also counts the clusters that use each entry of the menu,
// keeps those that are in use from going, and gives out the turns of roll-outs. Clusters need it for nothing else.
func NewConfigReconciler(ports Ports) reconcile.Reconciler {
	return &configReconciler{ports.withDefaults()}
}

// cacheCatchesUp is the wait after a write that lost a race. A change of status alone wakes no pass.
const cacheCatchesUp = 200 * time.Millisecond

type configReconciler struct{ Ports }

// menuPass is one look at the menu.
type menuPass struct {
	Ports
	now   time.Time
	usage menu.Usage
	// liveUsage asks the API server, once at most.
	liveUsage func() (menu.Usage, error)
	fleets    fleets
}

func newMenuPass(ctx context.Context, ports Ports) (menuPass, error) {
	usage, err := readUsage(ctx, ports.Kube.Cached())
	liveUsage := sync.OnceValues(func() (menu.Usage, error) { return readUsage(ctx, ports.Kube.Live()) })
	return menuPass{ports, ports.Clock.Now().Truncate(time.Second), usage, liveUsage, fleets{}}, err
}

func (r configReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	p, err := newMenuPass(ctx, r.Ports)
	if err != nil {
		return reconcile.Result{}, err
	}
	err = errors.Join(p.reportConfigs(ctx, request.Name), p.reportImages(ctx), p.reportRoles(ctx))
	if lostRace(err) {
		return reconcile.Result{RequeueAfter: r.Clock.Wall(cacheCatchesUp)}, nil
	}
	if wake := p.fleets.wake(); err == nil && !wake.IsZero() {
		return reconcile.Result{RequeueAfter: r.Clock.Wall(wake.Sub(p.now))}, nil
	}
	return reconcile.Result{}, err
}

func (p menuPass) reportConfigs(ctx context.Context, requested string) error {
	users := func(usage menu.Usage) map[string]int32 { return usage.Configs }
	return eachEntry(ctx, p, users, func(config *v1alpha1.ValkeyConfig, clusters int32) error {
		rollout, progress, err := p.rolloutOf(ctx, config)
		if err != nil || config.Name != requested && config.Status.Clusters == clusters && rollout == nil && config.Status.Rollout == nil {
			return err
		}
		source, after := observe.NewMenu(ctx, p.Kube.Cached()), *config
		after.Status = menu.ConfigStatus(source, config, p.now)
		after.Status.Clusters = clusters
		staging.SetIn(&after.Status, config.Status.Conditions, rollout, progress, p.now)
		if source.Err != nil || sameStatus(&config.Status, &after.Status) {
			return source.Err
		}
		return p.Kube.PatchStatus(ctx, config, &after)
	})
}

func (p menuPass) reportImages(ctx context.Context) error {
	users := func(usage menu.Usage) map[string]int32 { return usage.Images }
	return eachEntry(ctx, p, users, func(image *v1alpha1.ValkeyImage, clusters int32) error {
		after := *image
		after.Status = menu.ImageStatus(image, p.now)
		if after.Status.Clusters = clusters; sameStatus(&image.Status, &after.Status) {
			return nil
		}
		return p.Kube.PatchStatus(ctx, image, &after)
	})
}

func (p menuPass) reportRoles(ctx context.Context) error {
	users := func(usage menu.Usage) map[string]int32 { return usage.Roles }
	return eachEntry(ctx, p, users, func(role *v1alpha1.ValkeyRole, clusters int32) error {
		after := *role
		if after.Status.Clusters = clusters; role.Status.Clusters == clusters {
			return nil
		}
		return p.Kube.PatchStatus(ctx, role, &after)
	})
}

// countStoreUsers is left to the store reconciler, which runs only where the CRD of stores is served.
func (p menuPass) countStoreUsers(ctx context.Context) error {
	users := func(usage menu.Usage) map[string]int32 { return usage.Stores }
	return eachEntry(ctx, p, users, func(store *v1alpha1.ValkeyBackupStore, clusters int32) error {
		after := *store
		if after.Status.Clusters = clusters; store.Status.Clusters == clusters {
			return nil
		}
		return p.Kube.PatchStatus(ctx, store, &after)
	})
}

// eachEntry puts the finalizer of each entry of a kind right, and then has report write its status.
func eachEntry[T client.Object](ctx context.Context, p menuPass, users usersOf, report func(entry T, clusters int32) error) error {
	entries, errs := kube.All[T](ctx, p.Kube.Cached(), types.NamespacedName{})
	for _, entry := range entries {
		guarded, err := p.guard(ctx, entry, users)
		if guarded != nil {
			// The status is worth writing even where the finalizer could not be.
			err = errors.Join(err, report(guarded.(T), users(p.usage)[entry.GetName()]))
		}
		errs = errors.Join(errs, err)
	}
	return errs
}
