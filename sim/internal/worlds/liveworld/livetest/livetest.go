// Package livetest lets a Go test drive a process world.
package livetest

import (
	"bytes"
	"context"
	"fmt"
	"os/exec"
	"path/filepath"
	"strings"
	"sync"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox"
	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
	"github.com/valkeyoperator/valkey-operator/internal/rig/valkeyproc"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/liveworld"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Patience is how long a wait may take on a busy machine.
const Patience = 3 * time.Minute

// World is a process world with the Nodes zone-a-1 to zone-c-2, which lasts as long as its test.
type World struct {
	*liveworld.ProcessWorld

	t                   *testing.T
	log                 *sharedBuffer
	kubectl, kubeconfig string
}

// NeedProcessWorld skips a test, or fails it in CI, if this machine cannot run a process world.
func NeedProcessWorld(t *testing.T) {
	t.Helper()
	tooltest.ControlPlane(t)
	for _, version := range toolbox.ValkeyVersions() {
		tooltest.Valkey(t, version)
	}
	subnet, err := valkeyproc.ReserveSubnet()
	tooltest.Need(t, err)
	NewWithT(t).Expect(subnet.Close()).To(Succeed())
}

// Start starts a world. If the test fails, the end of the operator's log is shown.
func Start(t *testing.T) *World {
	t.Helper()
	g := NewWithT(t)
	NeedProcessWorld(t)
	w := &World{t: t, log: &sharedBuffer{}, kubectl: tooltest.Program(t, "kubectl")}
	var err error
	w.ProcessWorld, err = liveworld.StartProcess(t.Context(), liveworld.Options{Log: w.log})
	g.Expect(err).NotTo(HaveOccurred())
	t.Cleanup(func() {
		if lines := strings.SplitAfter(w.Log(), "\n"); t.Failed() {
			t.Logf("the operator's log ends with:\n%s", strings.Join(lines[max(0, len(lines)-40):], ""))
		}
		g.Expect(w.Close()).To(Succeed())
	})
	g.Expect(w.AddZones(t.Context(), 2, "zone-a", "zone-b", "zone-c")).To(Succeed())
	w.kubeconfig = filepath.Join(w.Plane.Dir, "kubeconfig")
	g.Expect(w.Plane.Admin.WriteKubeconfig(w.kubeconfig)).To(Succeed())
	return w
}

// Log returns all that the operator has logged.
func (w *World) Log() string {
	w.log.mu.Lock()
	defer w.log.mu.Unlock()
	return w.log.buffer.String()
}

// Kubectl runs kubectl as the administrator, and ends the test if it fails.
func (w *World) Kubectl(args ...string) string {
	w.t.Helper()
	return w.run("", args...)
}

// Apply is kubectl apply.
func (w *World) Apply(manifests string) {
	w.t.Helper()
	w.run(manifests, "apply", "--validate=false", "--filename=-")
}

func (w *World) run(input string, args ...string) string {
	w.t.Helper()
	ctx, cancel := context.WithTimeout(w.t.Context(), Patience)
	defer cancel()
	cmd := exec.CommandContext(ctx, w.kubectl, args...)
	cmd.Env, cmd.Stdin = []string{"KUBECONFIG=" + w.kubeconfig, "HOME=" + w.Plane.Dir}, strings.NewReader(input)
	output, err := cmd.CombinedOutput()
	NewWithT(w.t).Expect(err).NotTo(HaveOccurred(), "kubectl %s: %s", strings.Join(args, " "), output)
	return string(output)
}

// Settle waits until a cluster's status says that its present spec is met and the servers
// agree, and returns the truth then. An edit of the menu must first show in that status.
func (w *World) Settle(key types.NamespacedName) (cluster *world.Cluster) {
	w.t.Helper()
	NewWithT(w.t).Eventually(func() error {
		object, err := kube.Find[*v1alpha1.ValkeyCluster](w.t.Context(), w, key)
		if object == nil {
			return fmt.Errorf("there is no cluster %s: %w", key, err)
		}
		if err := reportsSettled(object); err != nil {
			return err
		}
		cluster = w.Truth().Cluster(key)
		return isWhole(cluster, object.Spec)
	}, Patience, 100*time.Millisecond).Should(Succeed())
	return cluster
}

func reportsSettled(cluster *v1alpha1.ValkeyCluster) error {
	status := cluster.Status
	if status.ObservedGeneration != cluster.Generation || !meta.IsStatusConditionTrue(status.Conditions, "Ready") ||
		!meta.IsStatusConditionFalse(status.Conditions, "Progressing") || !meta.IsStatusConditionFalse(status.Conditions, "Degraded") {
		return fmt.Errorf("at generation %d the status is %+v", cluster.Generation, status)
	}
	return nil
}

func isWhole(cluster *world.Cluster, spec v1alpha1.ValkeyClusterSpec) error {
	if wanted := int(spec.Shards * (1 + spec.ReplicasPerShard)); cluster == nil || len(cluster.Members) != wanted {
		return fmt.Errorf("the cluster does not have exactly %d members", wanted)
	}
	var served admin.Slots
	for _, member := range cluster.Members {
		if server := member.Server; server == nil || !server.LinkUp && len(server.Slots) == 0 {
			return fmt.Errorf("%s neither owns slots nor replicates", member.Name)
		}
		served = served.Union(member.Server.Slots)
	}
	if !served.Equal(admin.AllSlots()) {
		return fmt.Errorf("only the slots %v are served", served)
	}
	return nil
}

type sharedBuffer struct {
	mu     sync.Mutex
	buffer bytes.Buffer
}

func (b *sharedBuffer) Write(p []byte) (int, error) {
	b.mu.Lock()
	defer b.mu.Unlock()
	return b.buffer.Write(p)
}
