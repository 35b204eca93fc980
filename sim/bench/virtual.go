package main

import (
	"context"
	"fmt"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/tap"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// What a call costs in virtual time, as in the memory world.
const (
	kubeReadTime  = 2 * time.Millisecond
	kubeWriteTime = 6 * time.Millisecond
	valkeyTime    = time.Millisecond
	watchDelay    = 5 * time.Millisecond
	// virtualPatience is how long any change may take to settle.
	virtualPatience = 2 * time.Hour
)

// counts is the work that an operator has done.
type counts struct {
	passes, actions     int
	apiReads, apiWrites int
	// commands are all that were sent to Valkey, and views those of them that were CLUSTER NODES.
	commands, views int
}

// virtualOperator runs the real reconciler over a cell in virtual time, one pass after another.
type virtualOperator struct {
	counts
	cell       *cell
	reconciler reconcile.Reconciler
	clusters   []*queued
	last       controllers.Pass
	// trace, if set, hears of each pass.
	trace func(controllers.Pass)
	// spent is the time that the calls of the pass in hand have taken.
	spent time.Duration
}

type queued struct {
	key     types.NamespacedName
	due     time.Time
	resting bool
}

func newVirtualOperator(c *cell) *virtualOperator {
	o := &virtualOperator{cell: c}
	api := c.store.NewClient()
	api.Watch(o.wake)
	o.reconciler = controllers.NewClusterReconciler(controllers.Ports{
		Kube: tap.Kube(api, tap.Hooks{
			Ask:   func() error { o.pay(&o.apiReads, 1, kubeReadTime); return nil },
			Write: func(_ world.Call, send func() error) error { o.pay(&o.apiWrites, 1, kubeWriteTime); return send() },
		}),
		Valkey: countedReads{tap.Valkey(c.network, tap.Hooks{
			Ask: func() error { o.pay(&o.commands, 1, valkeyTime); return nil },
			Write: func(call world.Call, send func() error) error {
				o.pay(&o.commands, max(1, len(call.Peers), len(call.IDs)), valkeyTime)
				return send()
			},
		}), &o.counts},
		Clock: c, FanOut: o.fanOut, Sleep: o.sleep, OnPass: func(pass controllers.Pass) { o.last = pass },
	})
	return o
}

func (o *virtualOperator) pay(counter *int, n int, cost time.Duration) {
	*counter += n
	o.spent += cost
}

// fanOut takes as long as its slowest branch.
func (o *virtualOperator) fanOut(n int, do func(int)) {
	start, end := o.spent, o.spent
	for i := range n {
		o.spent = start
		do(i)
		end = max(end, o.spent)
	}
	o.spent = end
}

// countedReads counts what the tap's hook cannot tell apart.
type countedReads struct {
	admin.ClusterAdmin
	*counts
}

// commandsInInspect are MYID, INFO, CLUSTER INFO, CONFIG GET and ACL LIST, sent in one round trip.
const commandsInInspect = 5

func (r countedReads) Inspect(ctx context.Context, target admin.Target) (admin.Report, error) {
	r.commands += commandsInInspect - 1
	return r.ClusterAdmin.Inspect(ctx, target)
}

func (r countedReads) View(ctx context.Context, target admin.Target) (admin.View, error) {
	r.views++
	return r.ClusterAdmin.View(ctx, target)
}

func (o *virtualOperator) wake(change store.Change) {
	key := world.ClusterOf(change.Object())
	if change.Kind == kube.ValkeyCluster && change.Before == nil {
		o.clusters = append(o.clusters, &queued{key: key})
	}
	// The operator's watches ignore changes to the status of these two.
	if (change.Kind == kube.ValkeyCluster || change.Kind == kube.Budget) && change.Before != nil && change.After != nil &&
		change.Before.GetGeneration() == change.After.GetGeneration() {
		return
	}
	for _, q := range o.clusters {
		if q.key == key || change.Kind == kube.ValkeyConfig {
			q.resting = false
			q.requeue(o.cell.now.Add(watchDelay))
		}
	}
}

func (q *queued) requeue(at time.Time) {
	if q.due.IsZero() || at.Before(q.due) {
		q.due = at
	}
}

// settle runs until every cluster is settled, and its last pass found nothing to do.
func (o *virtualOperator) settle(ctx context.Context) error {
	for deadline := o.cell.now.Add(virtualPatience); slices.ContainsFunc(o.clusters, func(q *queued) bool { return !q.resting }); {
		if o.cell.now.After(deadline) {
			return fmt.Errorf("not settled after %s of virtual time; the last pass was %+v", virtualPatience, o.last)
		}
		if err := o.nextPass(ctx); err != nil {
			return err
		}
	}
	return ctx.Err()
}

// nextPass lets time go by until a pass is due, and runs it.
func (o *virtualOperator) nextPass(ctx context.Context) error {
	first := func() *queued {
		return slices.MinFunc(o.clusters, func(a, b *queued) int { return a.due.Compare(b.due) })
	}
	for o.cell.now.Before(first().due) {
		o.cell.step(o.cell.next(first().due))
	}
	q := first()
	q.due, q.resting, o.spent, o.last = time.Time{}, true, 0, controllers.Pass{}
	result, err := o.reconciler.Reconcile(ctx, reconcile.Request{NamespacedName: q.key})
	if err != nil {
		return err
	}
	// The reconciler has put the pass off.
	if o.last.Cluster != q.key {
		q.resting = false
		q.requeue(o.cell.now.Add(result.RequeueAfter))
		return ctx.Err()
	}
	o.passes++
	if o.trace != nil {
		o.trace(o.last)
	}
	if o.last.Action != "" {
		o.actions++
	}
	q.resting = q.resting && atRest(o.last) && settled(o.cell.store.Get(kube.ValkeyCluster, q.key).(*v1alpha1.ValkeyCluster))
	q.requeue(o.cell.now.Add(o.spent + result.RequeueAfter))
	o.sleep(0)
	return ctx.Err()
}

// sleep lets the cell catch up with the calls made so far, and go on for d.
func (o *virtualOperator) sleep(d time.Duration) {
	for end := o.cell.now.Add(o.spent + d); o.cell.now.Before(end); {
		o.cell.step(o.cell.next(end))
	}
	o.spent = 0
}

func atRest(pass controllers.Pass) bool {
	return pass.Rule == "" && pass.Reason == "" && pass.Err == nil
}

// measure makes a change, and returns the work and the virtual time that it took to settle.
func (o *virtualOperator) measure(ctx context.Context, change func() error) (counts, time.Duration, error) {
	o.counts = counts{}
	start := o.cell.now
	if err := change(); err != nil {
		return counts{}, 0, err
	}
	err := o.settle(ctx)
	return o.counts, o.cell.now.Sub(start), err
}

func (o *virtualOperator) create(clusters ...client.Object) func() error {
	return func() error {
		for _, cluster := range clusters {
			if err := o.cell.store.Create(cluster); err != nil {
				return err
			}
		}
		return nil
	}
}
