package main

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"sync"
	"sync/atomic"
	"time"

	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/store"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

var zones = []string{"zone-a", "zone-b", "zone-c"}

// cell is one namespace with Nodes, a store and a fake network of its own. A fleet is made of many,
// because the simulated scheduler's work grows with the square of the pods that it can see.
// It runs in virtual time until goLive.
type cell struct {
	namespace  string
	network    *valkeyfake.Network
	nudges     chan struct{}
	replyBytes atomic.Int64

	// exits has a lock of its own, since the fake reports from any goroutine.
	exitsMu sync.Mutex
	exits   []*valkeyfake.Node

	mu       sync.Mutex
	now      time.Time
	live     bool
	store    *store.Store
	platform *platform.Platform
	servers  map[*valkeyfake.Node]*server
}

func newCell(index int, pods netip.Prefix, nodesPerZone int) (*cell, error) {
	c := &cell{
		namespace: fmt.Sprintf("team-%d", index), nudges: make(chan struct{}, 1),
		// Far enough back for virtual time never to overtake real time.
		now:     time.Now().Add(-24 * time.Hour).Round(0),
		servers: map[*valkeyfake.Node]*server{},
	}
	c.network = valkeyfake.New(uint64(index), c.now)
	c.network.OnChange(c.hear)
	c.store = store.New(c.Now)
	c.platform = platform.New(platform.Config{API: c.store, Runtime: c, Now: c.Now, PodCIDR: pods})
	err := c.store.Create(&corev1.Namespace{ObjectMeta: metav1.ObjectMeta{Name: c.namespace}})
	for _, object := range menu() {
		err = errors.Join(err, c.store.Create(object))
	}
	for i := range nodesPerZone * len(zones) {
		err = errors.Join(err, c.platform.AddNode(platform.NodeSpec{Name: fmt.Sprintf("node-%d-%d", index, i), Zone: zones[i%len(zones)]}))
	}
	return c, err
}

// Now and Wall implement controllers.Clock.
func (c *cell) Now() time.Time                     { return c.now }
func (c *cell) Wall(d time.Duration) time.Duration { return d }

func (c *cell) hear(changes []valkeyfake.Change) {
	for _, change := range changes {
		if change.Kind == valkeyfake.Exited {
			c.exitsMu.Lock()
			c.exits = append(c.exits, change.Node)
			c.exitsMu.Unlock()
			c.nudge()
		}
	}
}

func (c *cell) nudge() {
	select {
	case c.nudges <- struct{}{}:
	default:
	}
}

// step moves the clock, and does all that is due by then.
func (c *cell) step(now time.Time) {
	if now.After(c.now) {
		c.now = now
	}
	c.network.Advance(c.now)
	c.platform.Sync(c.now)
	c.exitsMu.Lock()
	exits := c.exits
	c.exits = nil
	c.exitsMu.Unlock()
	for _, node := range exits {
		c.servers[node].hangUp()
		c.servers[node].Notify()
		delete(c.servers, node)
	}
}

// next returns when the servers or the platform next have something to do, or limit if that is sooner.
func (c *cell) next(limit time.Time) time.Time {
	if at, due := c.network.NextEvent(); due && at.Before(limit) {
		limit = at
	}
	if at, due := c.platform.Next(); due && at.Before(limit) {
		limit = at
	}
	return limit
}

// goLive moves the cell to real time, and has its servers listen.
func (c *cell) goLive() (err error) {
	for now := time.Now(); c.now.Before(now); {
		c.step(c.next(now))
	}
	c.live = true
	for _, s := range c.servers {
		err = errors.Join(err, c.listen(s))
	}
	return err
}

// run keeps a live cell moving until ctx ends.
func (c *cell) run(ctx context.Context) {
	for ctx.Err() == nil {
		c.mu.Lock()
		c.step(time.Now())
		next := c.next(c.now.Add(time.Hour))
		c.mu.Unlock()
		select {
		case <-ctx.Done():
		case <-c.nudges:
		case <-time.After(time.Until(next)):
		}
	}
}

// change works on a live cell, and has its platform react.
func (c *cell) change(work func() error) error {
	defer c.nudge()
	c.mu.Lock()
	defer c.mu.Unlock()
	c.step(time.Now())
	return work()
}

// pair returns a replica of the named cluster, and its primary.
func (c *cell) pair(cluster string) (primary, replica *server, err error) {
	c.mu.Lock()
	defer c.mu.Unlock()
	for _, pod := range c.store.Members(kube.Pod, types.NamespacedName{Namespace: c.namespace, Name: cluster}) {
		for _, s := range c.servers {
			if s.Pod.UID != pod.GetUID() {
				continue
			}
			if state := s.node.State(); state.Replica && state.Synced && c.servers[state.Source] != nil {
				return c.servers[state.Source], s, nil
			}
		}
	}
	return nil, nil, fmt.Errorf("%s/%s has no synced replica", c.namespace, cluster)
}
