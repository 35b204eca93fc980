package observe

import (
	"context"
	"errors"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

var errNeverSeen = errors.New("the cluster has not been seen while the API server answered")

// Blind is the look that needs no API server: Kubernetes as the cache last had it, and every
// member's own view. It says who is up and who owns which slots, and is enough only for plan.Rescue.
func (o *Observer) Blind(ctx context.Context, cluster *v1alpha1.ValkeyCluster, memo *Memo) (_ *model.Snapshot, err error) {
	if memo.wish == nil || memo.keys == nil || memo.wishFor.uid != cluster.UID {
		return nil, errNeverSeen
	}
	objects := &Objects{Cluster: cluster}
	for _, read := range objects.decisive(ctx, o.Kube.Cached()) {
		if err := read(); err != nil {
			return nil, err
		}
	}
	objects.sortOutNodes()
	s := &model.Snapshot{Cluster: cluster, Wish: memo.wish, Keys: memo.keys}
	hosts := &hosts{Observer: o, blind: true}
	if s.Members, err = newMembers(ctx, objects, s.Wish, hosts, &memo.dossiers); err != nil {
		return nil, err
	}
	memo.Tripwires.read(s.Members)
	survey := newSurvey(o, s, memo)
	survey.askEverything(ctx)
	s.Now = o.Now()
	if err := survey.judgeAll(ctx, hosts); err != nil {
		return nil, err
	}
	s.Watch.Began = s.Now
	s.Topology = model.NewTopology(s.Members)
	s.Intent = model.NewIntent(s)
	survey.keepWatch(ctx, memo)
	return s, nil
}
