package controllers

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/api/equality"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/observe"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// NewConfigReconciler returns the reconciler that writes the status of the ValkeyConfig in its
// request, and of every ValkeyImage. Clusters do not depend on it.
func NewConfigReconciler(ports Ports) reconcile.Reconciler {
	return configReconciler{ports.withDefaults()}
}

type configReconciler struct{ Ports }

func (r configReconciler) Reconcile(ctx context.Context, request reconcile.Request) (reconcile.Result, error) {
	now := r.Clock.Now().Truncate(time.Second)
	err := errors.Join(r.reportConfig(ctx, request.Name, now), r.reportImages(ctx, now))
	if lostRace(err) {
		return reconcile.Result{RequeueAfter: r.Clock.Wall(time.Second)}, nil
	}
	return reconcile.Result{}, err
}

func (r configReconciler) reportConfig(ctx context.Context, name string, now time.Time) error {
	source := observe.NewMenu(ctx, r.Kube.Cached())
	config := source.Config(name)
	if config == nil {
		return source.Err
	}
	after := *config
	after.Status = menu.ConfigStatus(source, config, now)
	if source.Err != nil || equality.Semantic.DeepEqual(config.Status, after.Status) {
		return source.Err
	}
	return r.Kube.PatchStatus(ctx, config, &after)
}

func (r configReconciler) reportImages(ctx context.Context, now time.Time) error {
	images, err := kube.All[*v1alpha1.ValkeyImage](ctx, r.Kube.Cached(), types.NamespacedName{})
	for _, image := range images {
		after := *image
		if after.Status = menu.ImageStatus(image, now); !equality.Semantic.DeepEqual(image.Status, after.Status) {
			err = errors.Join(err, r.Kube.PatchStatus(ctx, image, &after))
		}
	}
	return err
}
