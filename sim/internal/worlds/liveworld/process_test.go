package liveworld_test

import (
	"bytes"
	"context"
	"os"
	"path/filepath"
	"testing"

	. "github.com/onsi/gomega"
	"github.com/redis/go-redis/v9"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/liveworld"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/liveworld/livetest"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/realfleet"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

const orders = `
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: current}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: small}
spec: {imageRef: current}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: orders}
spec:
  configRef: small
  shards: 2
  replicasPerShard: 0
  networking: {preferredEndpointType: Hostname}
`

func TestKubectlDrainsAProcessWorldAndTheAuditCountsLosses(t *testing.T) {
	t.Parallel()
	g, ctx := NewWithT(t), t.Context()
	key := types.NamespacedName{Namespace: "default", Name: "orders"}
	w := livetest.Start(t)
	w.Apply(orders)
	host := w.Settle(key).Members[0].Host
	g.Expect(w.Load(ctx, key, 2000, 16)).To(Succeed())
	g.Expect(w.Drive(ctx, key, world.Traffic{WritesPerSecond: 100, ValueBytes: 16})).To(Succeed())

	w.Kubectl("drain", host, "--delete-emptydir-data")
	g.Expect(w.Settle(key).Members).To(HaveEach(HaveField("Host", Not(Equal(host)))))
	g.Expect(w.Drive(ctx, key, world.Traffic{})).To(Succeed())
	g.Expect(w.Audit(ctx, key)).To(And(HaveField("Acknowledged", BeNumerically(">", 2000)), HaveField("Lost", BeZero())))

	client := redis.NewClusterClient(w.Servers.ClusterOptions(key))
	defer func() { g.Expect(client.Close()).To(Succeed()) }()
	g.Expect(client.Del(ctx, realfleet.KeyPrefix+"1").Result()).To(BeEquivalentTo(1))
	g.Expect(client.Set(ctx, realfleet.KeyPrefix+"2", "another value", 0).Err()).To(Succeed())
	g.Expect(w.Audit(ctx, key)).To(HaveField("Lost", int64(2)))

	// With no operator, the slots of a primary that dies stay without an owner.
	g.Expect(w.Inject(ctx, world.Fault{Kind: world.OperatorDown})).To(Succeed())
	victim := w.Truth().Cluster(key).Members[0]
	g.Expect(w.Inject(ctx, world.Fault{Kind: world.Crash, Pods: []types.NamespacedName{{Namespace: key.Namespace, Name: victim.Name}}})).To(Succeed())
	g.Expect(w.Audit(ctx, key)).To(HaveField("Lost", BeNumerically("~", victim.Server.Keys, 8+2)), "each writer may have had a write in flight")
}

func TestUpWritesAKubeconfigAndRemovesIt(t *testing.T) {
	t.Parallel()
	g := NewWithT(t)
	livetest.NeedProcessWorld(t)
	ctx, stop := context.WithCancel(t.Context())
	defer stop()
	path, out, ended := filepath.Join(t.TempDir(), "kubeconfig"), &bytes.Buffer{}, make(chan error, 1)
	go func() { ended <- liveworld.Up(ctx, liveworld.UpOptions{Kubeconfig: path, Out: out}) }()
	g.Eventually(path, livetest.Patience).Should(BeARegularFile())
	stop()
	g.Eventually(ended, livetest.Patience).Should(Receive(BeNil()))
	g.Expect(out.String()).To(ContainSubstring("export KUBECONFIG=" + path))
	g.Expect(path).NotTo(BeAnExistingFile())
}

func TestUpSparesAnExistingKubeconfig(t *testing.T) {
	g := NewWithT(t)
	path := filepath.Join(t.TempDir(), "config")
	g.Expect(os.WriteFile(path, []byte("production"), 0o600)).To(Succeed())
	g.Expect(liveworld.Up(t.Context(), liveworld.UpOptions{Kubeconfig: path})).To(MatchError(ContainSubstring("will not be replaced")))
	g.Expect(os.ReadFile(path)).To(BeEquivalentTo("production"))
}
