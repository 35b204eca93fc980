//go:build linux

package acceptance

import (
	"context"
	"errors"
	"fmt"
	"strings"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// The snapshot is slow and the buffer small, so that a trickle of writes overruns it.
const crampedConfig = `
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: %s}
spec:
  imageRef: new
  resources: {memory: 64Mi}
  valkey: {client-output-buffer-limit: replica 64kb 0 0, repl-backlog-size: 16kb, rdb-key-save-delay: "10000"}
`

// startCramped starts one member, with a config of the cluster's name, and writes to it so that no replica could sync.
func (c cluster) startCramped() (writes *ledger, stop func()) {
	c.create(fmt.Sprintf(crampedConfig, c.key.Name))
	c.start("configRef: " + c.key.Name + ", shards: 1, replicasPerShard: 0")
	c.settle()
	app, writes := c.stockClient(), &ledger{site: c.site}
	writes.write(pipelined(app), 200)
	hot := strings.Repeat("x", 20_000)
	return writes, writes.keepWriting(func(ctx context.Context, keys []string) []error {
		return []error{errors.Join(app.Set(ctx, keys[0], valueOf(keys[0]), 0).Err(), app.Set(ctx, "hot", hot, 0).Err())}
	}, 1, 50*time.Millisecond)
}

func memoryLimitsHold(s site) {
	ctx, c := s.t.Context(), s.cluster("memory")
	writes, stop := c.startCramped()
	primary := c.settle()[0]
	s.Expect(c.ask(primary, login{}, "cluster", "nodes")).To(ContainSubstring(primary.Server.Addr.String()), "a member that is alone")

	s.step("syncs keep failing")
	c.edit("replicasPerShard: 1")
	c.awaitCondition(v1alpha1.ConditionProgressing, metav1.ConditionTrue, "keep failing")

	s.step("the remedy reaches the primary in place")
	config := &v1alpha1.ValkeyConfig{ObjectMeta: metav1.ObjectMeta{Name: c.key.Name}}
	remedy := "spec: {resources: {memory: 96Mi}, valkey: {client-output-buffer-limit: null, rdb-key-save-delay: null, maxmemory: '0'}}"
	s.Expect(s.api.Patch(ctx, config, s.merge(remedy))).To(Succeed())
	s.Eventually(func() (string, error) {
		var pod corev1.Pod
		err := s.api.Get(ctx, client.ObjectKeyFromObject(primary.Pod), &pod)
		return world.ValkeyContainer(&pod).Resources.Limits.Memory().String(), err
	}).Should(Equal("96Mi"))
	s.Eventually(c.status).Should(HaveField("UpToDateMembers", BeNumerically(">", 0)))
	members := c.settle()
	stop()
	writes.expectNoLoss(c.stockClient())

	s.step("a server that passes its limit is killed")
	_, _ = c.ask(primaries(members)[0], login{}, "eval", "for i = 1, 200 do server.call('setrange', KEYS[1], i * 1e6, 'x') end", 1, "huge")
	s.Eventually(func() ([]corev1.Event, error) {
		var events corev1.EventList
		err := s.api.List(ctx, &events, client.InNamespace(c.key.Namespace))
		return events.Items, err
	}).Should(ContainElement(HaveField("Message", ContainSubstring("OOMKilled"))))
	c.remove()
}
