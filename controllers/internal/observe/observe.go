// Package observe reads Kubernetes and Valkey, and turns what they say into a snapshot.
package observe

import (
	"context"
	"errors"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// ErrGone means that the cluster that a pass began with has since been deleted.
var ErrGone = errors.New("the cluster is being deleted")

// Observer reads the world.
type Observer struct {
	Kube          kube.API
	Valkey        admin.ClusterAdmin
	Now           func() time.Time
	FanOut        func(n int, do func(i int))
	DefaultSpread v1alpha1.ZoneSpread
}

// Look is the result of one observation.
type Look struct {
	*model.Snapshot
	Objects *Objects
}

// Depth is how much a look reads.
type Depth int

const (
	glancing Depth = iota
	// Acting is enough for any action that places no member.
	Acting
	// Placing also makes sure which zones work, which a failover should not wait for.
	Placing
)

// Glance is the cheap look: Kubernetes from the cache, and from Valkey no more than shows that
// nothing has changed. It is enough to report and to wait, but never to act.
func (o *Observer) Glance(ctx context.Context, cluster *v1alpha1.ValkeyCluster, memo *Memo) (*Look, error) {
	objects, err := o.readCached(ctx, cluster)
	if err != nil {
		return nil, err
	}
	return o.look(ctx, objects, memo, glancing)
}

// Confirm is the look to act on: Kubernetes live, then every member's own view.
func (o *Observer) Confirm(ctx context.Context, glance *Look, memo *Memo, depth Depth) (*Look, error) {
	objects, err := o.readLive(ctx, glance.Objects)
	if err != nil {
		return nil, err
	}
	return o.look(ctx, objects, memo, depth)
}

func (o *Observer) look(ctx context.Context, objects *Objects, memo *Memo, depth Depth) (*Look, error) {
	thorough := depth != glancing
	wish, err := memo.wishOf(ctx, o.Kube.Cached(), objects.Cluster, o.DefaultSpread)
	if err != nil {
		return nil, err
	}
	s := &model.Snapshot{Cluster: objects.Cluster, Wish: wish, Keys: memo.keysOf(objects, o.Now())}
	hosts := newHosts(o.Kube)
	if s.Members, err = newMembers(ctx, objects, wish, hosts); err != nil {
		return nil, err
	}

	survey := newSurvey(o, s, memo.hung)
	if thorough {
		survey.askEverything(ctx)
	} else {
		survey.askEnough(ctx)
	}
	s.Now, memo.hung = o.Now(), survey.stillHung()
	for i, m := range s.Members {
		if err := judge(ctx, m, survey.errs[i], hosts, s); err != nil {
			return nil, err
		}
	}
	s.Topology = model.NewTopology(s.Members)
	s.Intent = model.NewIntent(s)
	survey.prepareMoves(ctx, thorough)
	if thorough || placementMatters(s) {
		if err := hosts.findZones(ctx, s, depth == Placing); err != nil {
			return nil, err
		}
	}
	return &Look{Snapshot: s, Objects: objects}, nil
}

func named(namespace, name string) types.NamespacedName {
	return types.NamespacedName{Namespace: namespace, Name: name}
}
