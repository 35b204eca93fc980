package e2e

import (
	"context"
	"fmt"
	"net"
	"os"
	"slices"
	"sync"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"
	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	apierrors "k8s.io/apimachinery/pkg/api/errors"
	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/internal/plugin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
)

func TestOperator(t *testing.T) {
	kubeconfig := os.Getenv("E2E_KUBECONFIG")
	if kubeconfig == "" {
		t.Parallel()
		kubeconfig = startPlayground(t).kubeconfig
	}
	w := newWorld(t, kubeconfig)
	var tls sync.WaitGroup
	defer tls.Wait()
	tls.Go(func() { t.Run("TLS", func(t *testing.T) { testTLS(t, w) }) })
	t.Run("plaintext", func(t *testing.T) { testLifecycle(t, w, tls.Wait) })
}

// step is one stage in the life of a cluster.
type step struct {
	name string
	run  func(*testing.T, *ledger)
}

// runSteps stops at the first failure, because each step starts where the last one ended.
func runSteps(t *testing.T, c cluster, steps ...step) {
	l := &ledger{cluster: c}
	for _, s := range steps {
		if !t.Run(s.name, func(t *testing.T) { s.run(t, l) }) {
			return
		}
	}
}

// testLifecycle calls awaitOthers before it cordons a Node, which moves every cluster's members.
func testLifecycle(t *testing.T, w world, awaitOthers func()) {
	c := cluster{world: w, name: "plain"}
	object := c.object()
	object.Spec = v1alpha1.ValkeyClusterSpec{ConfigRef: w.configOf(toolbox.OldestValkey), Shards: 3, ReplicasPerShard: 1}
	w.create(t, object)
	runSteps(t, c,
		step{"provision and write", provision},
		step{"scale out", scaleTo(4)},
		step{"scale in", scaleTo(3)},
		step{"roll", roll},
		step{"kill a primary", killPrimary},
		step{"drain a Node", func(t *testing.T, l *ledger) {
			awaitOthers()
			drain(t, l)
		}},
		step{"delete", deleteCluster},
	)
}

func provision(t *testing.T, l *ledger) {
	l.cluster.settle(t)
	l.writeDuring(t, func() {})
}

func scaleTo(shards int) func(*testing.T, *ledger) {
	return func(t *testing.T, l *ledger) {
		c := l.cluster
		l.writeDuring(t, func() {
			c.patch(t, c.object(), fmt.Sprintf(`{"spec": {"shards": %d}}`, shards))
			c.settle(t)
		})
	}
}

func roll(t *testing.T, l *ledger) {
	g, c := newGomega(t), l.cluster
	l.writeDuring(t, func() {
		c.patch(t, c.object(), fmt.Sprintf(`{"spec": {"configRef": %q}}`, c.configOf(toolbox.NewestValkey)))
		c.settle(t)
	})
	for _, pod := range c.pods(t) {
		member := redis.NewClient(&redis.Options{Addr: net.JoinHostPort(pod.Status.PodIP, "6379")})
		g.Expect(member.Info(t.Context(), "server").Result()).To(ContainSubstring("valkey_version:" + toolbox.NewestValkey))
		g.Expect(member.Close()).To(Succeed())
	}
}

// killPrimary ends a server with no hand-over. A crash may cost the writes that no replica
// has yet, so nothing writes meanwhile, and the replica is caught up first.
func killPrimary(t *testing.T, l *ledger) {
	g, c, ctx := newGomega(t), l.cluster, t.Context()
	before := c.podNames(t)
	valkey := c.connect(t)
	defer func() { g.Expect(valkey.Close()).To(Succeed()) }()
	primary, err := valkey.MasterForKey(ctx, "barrier")
	g.Expect(err).NotTo(HaveOccurred())
	conn := primary.Conn()
	g.Expect(conn.Set(ctx, "barrier", "", 0).Err()).To(Succeed())
	g.Eventually(func() (int64, error) { return conn.Do(ctx, "WAIT", 1, 1000).Int64() }).Should(BeEquivalentTo(1))
	g.Expect(conn.Close()).To(Succeed())

	g.Expect(primary.Do(ctx, "SHUTDOWN", "NOSAVE", "NOW").Err()).To(MatchError(Or(ContainSubstring("EOF"), ContainSubstring("reset"))))

	g.Eventually(func() []string { return c.podNames(t) }).ShouldNot(ContainElements(before))
	c.settle(t)
	l.writeDuring(t, func() {})
}

// drain does to this cluster's pods what kubectl drain does to all: cordon, then evict until none is left.
func drain(t *testing.T, l *ledger) {
	g, c := newGomega(t), l.cluster
	var primaries v1alpha1.ValkeyNodeList
	g.Expect(c.api.List(t.Context(), &primaries, client.InNamespace(c.namespace),
		client.MatchingLabels{v1alpha1.LabelInstance: c.name, v1alpha1.LabelRole: v1alpha1.RolePrimary})).To(Succeed())
	g.Expect(primaries.Items).NotTo(BeEmpty())
	node := &corev1.Node{ObjectMeta: metav1.ObjectMeta{Name: primaries.Items[0].Annotations[v1alpha1.AnnotationHost]}}
	evict := func(g Gomega) []corev1.Pod {
		pods := slices.DeleteFunc(c.pods(t), func(pod corev1.Pod) bool { return pod.Spec.NodeName != node.Name })
		for i := range pods {
			err := c.api.SubResource("eviction").Create(t.Context(), &pods[i], &policyv1.Eviction{})
			if !apierrors.IsTooManyRequests(err) {
				g.Expect(client.IgnoreNotFound(err)).To(Succeed())
			}
		}
		return pods
	}

	l.writeDuring(t, func() {
		c.patch(t, node, `{"spec": {"unschedulable": true}}`)
		defer c.patch(t, node, `{"spec": {"unschedulable": false}}`)
		g.Eventually(evict).Should(BeEmpty())
		c.settle(t)
	})
}

// request runs a verb of kubectl valkey under traffic, and expects it to replace no pod.
func request(t *testing.T, l *ledger, verb func(context.Context, *plugin.Client, plugin.Waiting) (plugin.Outcome, error)) {
	g, c := newGomega(t), l.cluster
	before := c.podNames(t)
	tenant, err := plugin.NewClient(c.config, c.namespace)
	g.Expect(err).NotTo(HaveOccurred())
	l.writeDuring(t, func() {
		g.Expect(verb(t.Context(), tenant, plugin.Waiting{Enabled: true, Timeout: patience})).To(HaveField("Phase", v1alpha1.RequestDone))
		c.settle(t)
	})
	g.Expect(c.podNames(t)).To(ConsistOf(before))
}

func deleteCluster(t *testing.T, l *ledger) {
	g, c := newGomega(t), l.cluster
	owned := func(g Gomega) (names []string) {
		for _, list := range []client.ObjectList{
			&v1alpha1.ValkeyNodeList{}, &corev1.PodList{}, &corev1.ServiceList{}, &corev1.ConfigMapList{},
			&corev1.SecretList{}, &policyv1.PodDisruptionBudgetList{},
		} {
			g.Expect(c.list(t.Context(), list)).To(Succeed())
			items, err := meta.ExtractList(list)
			g.Expect(err).NotTo(HaveOccurred())
			for _, item := range items {
				names = append(names, item.(client.Object).GetName())
			}
		}
		return names
	}
	g.Expect(owned(g)).To(ContainElements(c.name, c.name+"-acl", c.name+"-operator-auth"))

	g.Expect(c.api.Delete(t.Context(), c.object())).To(Succeed())

	g.Eventually(func() error {
		return c.api.Get(t.Context(), client.ObjectKeyFromObject(c.object()), c.object())
	}).Should(MatchError(apierrors.IsNotFound, "IsNotFound"))
	g.Eventually(owned).Should(BeEmpty())
}
