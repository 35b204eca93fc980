// Package observe reads Kubernetes and Valkey, and turns what they say into a snapshot.
package observe

import (
	"context"
	"errors"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/mover/vault"
)

// ErrGone means that the cluster that a pass began with has since been deleted.
var ErrGone = errors.New("the cluster is being deleted")

// Observer reads the world.
type Observer struct {
	Kube   kube.API
	Valkey admin.ClusterAdmin
	// Memory and Settings may be nil.
	Memory   admin.MemoryAdmin
	Settings admin.SettingsReader
	Now      func() time.Time
	// Lookout may be nil too. Wake asks for a pass over a cluster whose tripwire has tripped.
	Lookout admin.Lookout
	Wake    func(types.NamespacedName)
	// Uptime never jumps.
	Uptime        func() time.Duration
	FanOut        func(n int, do func(i int))
	DefaultSpread v1alpha1.ZoneSpread
	// OwnNamespace is where the movers are. Describe asks a store what it holds at a path in its bucket.
	OwnNamespace string
	Describe     func(ctx context.Context, store *v1alpha1.ValkeyBackupStore, path string) (vault.Contents, error)
	// Brief is the planner's to supply, since only it can read its records.
	Brief func(*v1alpha1.ValkeyCluster) model.Brief

	leases leases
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
	cache := o.Kube.Cached()
	changed := slices.ContainsFunc(memo.wishRead, func(r menuRead) bool { return menuChanged(ctx, cache, r) })
	wish, err := memo.wishOf(ctx, cache, changed, cluster, o.DefaultSpread)
	if err != nil {
		return nil, err
	}
	return o.look(ctx, objects, wish, memo, glancing)
}

// Confirm is the look to act on: Kubernetes and the menu live, then every member's own view.
func (o *Observer) Confirm(ctx context.Context, glance *Look, memo *Memo, depth Depth) (*Look, error) {
	live := o.Kube.Live()
	changed, checks := make([]bool, len(memo.wishRead)), make([]read, len(memo.wishRead))
	for i, r := range memo.wishRead {
		checks[i] = func() error { changed[i] = menuChanged(ctx, live, r); return nil }
	}
	objects, err := o.readLive(ctx, glance.Objects, checks)
	if err != nil {
		return nil, err
	}
	wish, err := memo.wishOf(ctx, live, slices.Contains(changed, true), objects.Cluster, o.DefaultSpread)
	if err != nil {
		return nil, err
	}
	return o.look(ctx, objects, wish, memo, depth)
}

func (o *Observer) look(ctx context.Context, objects *Objects, wish *model.Wish, memo *Memo, depth Depth) (_ *Look, err error) {
	thorough, began := depth != glancing, o.Uptime()
	s := &model.Snapshot{Cluster: objects.Cluster, Wish: wish, Keys: memo.keysOf(objects, o.Now())}
	if s.Wish, err = o.withPasswords(ctx, s, objects, memo, depth); err != nil {
		return nil, err
	}
	s.Backups = o.readBackups(ctx, objects, memo, depth)
	s.Keys = memo.backups.keysWith(s.Keys, s.Cluster, s.Backups.Restoring)
	hosts := &hosts{Observer: o}
	var survey *survey
	err = memo.interrupter.run(ctx, o.Uptime, func(asking context.Context) (err error) {
		if s.Members, err = newMembers(ctx, objects, wish, hosts, &memo.dossiers); err != nil {
			return err
		}
		memo.Tripwires.read(s.Members)
		if survey = newSurvey(o, s, memo); thorough {
			survey.askEverything(asking)
		} else {
			survey.askEnough(asking)
		}
		return nil
	})
	if err != nil {
		return nil, err
	}
	s.Now, memo.hung = o.Now(), survey.stillHung()
	memo.cramped = model.First(s.Members, littleRoom) != nil
	finished := o.Uptime()
	if err := survey.judgeAll(ctx, hosts); err != nil {
		return nil, err
	}
	s.Watch = memo.vigil.looked(s.Now, began, finished)
	s.Topology = model.NewTopology(s.Members)
	memo.dangling = len(s.Handshakes) > 0 && model.First(s.Members, func(m *model.Member) bool { return m.Started() && !m.IsUp() }) != nil
	stage(s)
	s.Intent = model.NewIntent(s)
	survey.keepWatch(ctx, memo)
	if err := o.findExposure(ctx, s); err != nil {
		return nil, err
	}
	survey.prepareMoves(ctx, memo, thorough)
	survey.readLiveSettings(ctx)
	survey.findStrays(ctx, objects)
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
