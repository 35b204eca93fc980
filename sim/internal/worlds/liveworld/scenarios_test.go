package liveworld_test

import (
	"bytes"
	"context"
	"fmt"
	"runtime"
	"strings"
	"sync"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/internal/rig/toolbox/tooltest"
	"github.com/valkeyoperator/valkey-operator/scenarios"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/runner"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/liveworld"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/liveworld/livetest"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// worldsPerCore is above one because a world mostly waits.
const worldsPerCore = 2

func TestScenarios(t *testing.T) {
	// The longest come first.
	withoutPartitions := []string{"zone-failure", "quorum-loss", "operator-restart", "shard-loss", "primary-crash", "delete-cluster", "bootstrap"}
	seats := make(chan struct{}, worldsPerCore*runtime.GOMAXPROCS(0))
	var runs sync.WaitGroup
	// An API server's start takes a core for seconds, which running worlds would feel if several did it at once.
	var starting sync.Mutex
	start := func(kind world.Kind, name string) {
		startWorld := kind.Start
		kind.Start = func(ctx context.Context, config world.Config) (world.World, error) {
			starting.Lock()
			defer starting.Unlock()
			return startWorld(ctx, config)
		}
		seats <- struct{}{}
		runs.Go(func() {
			defer func() { <-seats }()
			t.Run(kind.Name+"/"+name, func(t *testing.T) { play(t, kind, name) })
		})
	}
	for _, name := range append([]string{"crash-loop"}, withoutPartitions...) {
		start(liveworld.Process, name)
	}
	for _, name := range append([]string{"network-partition", "namespace-restored"}, withoutPartitions...) {
		start(liveworld.Envtest, name)
	}
	runs.Wait()
}

func play(t *testing.T, kind world.Kind, name string) {
	g := NewWithT(t)
	if tooltest.ControlPlane(t); kind.Name == liveworld.Process.Name {
		livetest.NeedProcessWorld(t)
	}
	text, err := scenarios.Files.ReadFile(name + ".yaml")
	g.Expect(err).NotTo(HaveOccurred())
	parsed, err := scenario.Parse(name+".yaml", bytes.NewReader(text))
	g.Expect(err).NotTo(HaveOccurred())

	var timeline strings.Builder
	result, err := runner.Run(t.Context(), parsed, runner.Options{World: kind, OnEntry: func(e record.Entry) {
		fmt.Fprintf(&timeline, "%8s  %-18s %s\n", e.At, e.What, e.Reason)
	}})
	g.Expect(err).NotTo(HaveOccurred(), "after:\n%s", &timeline)
	g.Expect(result.Failure).To(BeNil(), "after:\n%s", &timeline)
	g.Expect(result.Passed).To(BeTrue())
	t.Logf("%+v", result.Verdict)
}
