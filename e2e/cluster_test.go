package e2e

import (
	"context"
	"crypto/tls"
	"fmt"
	"net"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"
	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// cluster is one ValkeyCluster, and what a client needs to reach it.
type cluster struct {
	world
	name string
	// tls is nil for a plaintext cluster.
	tls *tls.Config
}

func (c cluster) object() *v1alpha1.ValkeyCluster {
	return &v1alpha1.ValkeyCluster{ObjectMeta: metav1.ObjectMeta{Namespace: c.namespace, Name: c.name}}
}

func (c cluster) domain() string { return c.name + "." + c.namespace + ".svc.cluster.local" }

func (c cluster) patch(t *testing.T, object client.Object, patch string) {
	t.Helper()
	newGomega(t).Expect(c.api.Patch(context.Background(), object, client.RawPatch(types.MergePatchType, []byte(patch)))).To(Succeed())
}

func (c cluster) list(ctx context.Context, list client.ObjectList) error {
	return c.api.List(ctx, list, client.InNamespace(c.namespace), client.MatchingLabels{v1alpha1.LabelInstance: c.name})
}

// pods leaves out those that are shutting down.
func (c cluster) pods(t *testing.T) []corev1.Pod {
	t.Helper()
	var pods corev1.PodList
	newGomega(t).Expect(c.list(t.Context(), &pods)).To(Succeed())
	return slices.DeleteFunc(pods.Items, func(pod corev1.Pod) bool { return pod.DeletionTimestamp != nil })
}

func (c cluster) podNames(t *testing.T) (names []string) {
	t.Helper()
	for _, pod := range c.pods(t) {
		names = append(names, pod.Name)
	}
	return names
}

// awaitStatus waits until the operator has seen the latest spec, and check passes.
func (c cluster) awaitStatus(t *testing.T, check func(Gomega, *v1alpha1.ValkeyCluster)) {
	t.Helper()
	var object *v1alpha1.ValkeyCluster
	newGomega(t).Eventually(func(g Gomega) {
		object = c.object()
		g.Expect(c.api.Get(t.Context(), client.ObjectKeyFromObject(object), object)).To(Succeed())
		g.Expect(object.Status.ObservedGeneration).To(Equal(object.Generation))
		check(g, object)
	}).Should(Succeed(), func() string { return fmt.Sprintf("%s: %s", object.Status.State, object.Status.Message) })
}

// settle waits until the operator says that it is done, and then holds Valkey to its word.
func (c cluster) settle(t *testing.T) {
	t.Helper()
	c.awaitStatus(t, func(g Gomega, object *v1alpha1.ValkeyCluster) {
		spec, status := object.Spec, object.Status
		g.Expect(status.State).To(Equal(v1alpha1.StateActive))
		g.Expect(meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady)).To(BeTrue(), "Ready")
		g.Expect(meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionDegraded)).To(BeTrue(), "Degraded")
		g.Expect(meta.IsStatusConditionFalse(status.Conditions, v1alpha1.ConditionProgressing)).To(BeTrue(), "Progressing")
		g.Expect(status.LastDataLoss).To(BeNil())
		g.Expect(c.podNames(t)).To(HaveLen(int(spec.Shards * (1 + spec.ReplicasPerShard))))

		shards := c.shards(t, g)
		g.Expect(shards).To(HaveLen(int(spec.Shards)))
		for _, shard := range shards {
			g.Expect(shard.copies).To(BeEquivalentTo(1 + spec.ReplicasPerShard))
			g.Expect(shard.slots).To(BeNumerically("~", 16384/spec.Shards, 1))
		}
	})
}

type shard struct{ slots, copies int }

// shards is the slot map that a client gets, by the node ID of each primary.
func (c cluster) shards(t *testing.T, g Gomega) map[string]shard {
	t.Helper()
	valkey := c.connect(t)
	defer func() { g.Expect(valkey.Close()).To(Succeed()) }()
	ranges, err := valkey.ClusterSlots(t.Context()).Result() //nolint:staticcheck // It is what go-redis itself routes by.
	g.Expect(err).NotTo(HaveOccurred())
	shards := map[string]shard{}
	for _, r := range ranges {
		primary := r.Nodes[0].ID
		shards[primary] = shard{slots: shards[primary].slots + r.End - r.Start + 1, copies: len(r.Nodes)}
	}
	return shards
}

// connect returns a stock cluster client, seeded with the present members. The caller closes it.
func (c cluster) connect(t *testing.T) *redis.ClusterClient {
	t.Helper()
	var seeds []string
	for _, pod := range c.pods(t) {
		// Seeded by name, go-redis would put that name in place of each loopback address in the slot map.
		host := pod.Status.PodIP
		if c.tls != nil {
			host = pod.Name + "." + c.domain()
		}
		seeds = append(seeds, net.JoinHostPort(host, "6379"))
	}
	return redis.NewClusterClient(&redis.ClusterOptions{Addrs: seeds, Dialer: c.dial, ContextTimeoutEnabled: true})
}

// dial looks a member's name up in the Kubernetes API, so that the tests need no cluster DNS.
func (c cluster) dial(ctx context.Context, network, address string) (net.Conn, error) {
	host, port, err := net.SplitHostPort(address)
	if err != nil {
		return nil, err
	}
	ip := host
	if name, ok := strings.CutSuffix(host, "."+c.domain()); ok {
		var pod corev1.Pod
		if err := c.api.Get(ctx, client.ObjectKey{Namespace: c.namespace, Name: name}, &pod); err != nil {
			return nil, err
		}
		ip = pod.Status.PodIP
	}
	if net.ParseIP(ip) == nil {
		return nil, fmt.Errorf("%q is no running member of %s", host, c.name)
	}
	dialer := &net.Dialer{Timeout: 2 * time.Second}
	if c.tls == nil {
		return dialer.DialContext(ctx, network, net.JoinHostPort(ip, port))
	}
	config := c.tls.Clone()
	config.ServerName = host
	return (&tls.Dialer{NetDialer: dialer, Config: config}).DialContext(ctx, network, net.JoinHostPort(ip, port))
}
