package runner

import (
	"fmt"
	"slices"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/memory"
)

// preamble settles a cluster. The steps that follow it start on line 10.
const preamble = `data: {keys: 200}
traffic: {writesPerSecond: 20}
manifests:
- {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyImage, metadata: {name: old}, spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}}
- {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyImage, metadata: {name: new}, spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}}
- {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyConfig, metadata: {name: standard}, spec: {imageRef: old, resources: {memory: 64Mi}}}
- {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, metadata: {name: demo}, spec: {configRef: standard, shards: 2, replicasPerShard: 1}}
steps:
- wait: settled
`

func parse(g Gomega, steps ...string) *scenario.Scenario {
	s, err := scenario.Parse("s.yaml", strings.NewReader(preamble+"- "+strings.Join(steps, "\n- ")))
	g.Expect(err).NotTo(HaveOccurred())
	return s
}

func play(t *testing.T, s *scenario.Scenario) *record.Result {
	t.Helper()
	result, err := Run(t.Context(), s, Options{World: memory.Kind})
	NewWithT(t).Expect(err).NotTo(HaveOccurred())
	return result
}

func TestChangesSurviveARestartBeforeEachWrite(t *testing.T) {
	for name, c := range map[string]struct{ change, outcome string }{
		"scale-out": {"patch: {spec: {shards: 3}}", "shards: 3, members: 6, failovers: 0, slotsMoved: {min: 5461, max: 5462}"},
		"scale-in":  {"patch: {spec: {shards: 1}}", "shards: 1, members: 2, failovers: 0, slotsMoved: 8192"},
		"roll":      {"patch: {kind: ValkeyConfig, name: standard, spec: {imageRef: new}}", "image: 9.1.0, members: 4, failovers: 2, replacedPods: 4"},
		"drain":     {"drain: zone-a", "empty: zone-a, members: 4, zonesPerShard: 2, replacedPods: {min: 1}"},
	} {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			s := parse(g, "restartOperator: now", c.change, "wait: settled", "expect: {lostWrites: 0, replicasPerShard: 1, "+c.outcome+"}")
			s.StaysUnsettled = true
			for write := 1; ; write++ {
				s.Steps[1].RestartOperator.BeforeWrite = write
				result := play(t, s)
				g.Expect(result.Failure).To(BeNil(), "before write %d:\n%s", write, result.Transcript())
				if !slices.ContainsFunc(result.Timeline, func(e record.Entry) bool { return e.What == "restarted" }) {
					g.Expect(write).To(BeNumerically(">", 20), "the change should take more writes")
					return
				}
			}
		})
	}
}

func TestEachExpectationCanFail(t *testing.T) {
	for expectation, complaint := range map[string]string{
		"state: Invalid":                         `state is "Active"`,
		"message: stuck":                         `does not contain "stuck"`,
		"conditions: {Ready: false}":             "Ready is True",
		"conditions: {Ready: {reason: Forming}}": "the reason of Ready",
		"dataLoss: true":                         "dataLoss is false",
		"events: [Promote]":                      "Events like Promote is 0",
		"gone: true":                             "Service demo is left",
		"shards: 3":                              "shards is 2, not 3",
		"members: {max: 3}":                      "members is 4, not 0 to 3",
		"pendingMembers: {min: 1}":               "pendingMembers is 0",
		"slotsServed: 0":                         "slotsServed is 16384",
		"replicasPerShard: 2":                    "replicas of shard 1 is 1",
		"zonesPerShard: 1":                       "zones of shard 0 is 2",
		"nodesPerShard: 1":                       "Nodes of shard 0 is 2",
		"primariesPerZone: 2":                    "primariesPerZone is 1",
		"empty: zone-a":                          "runs on zone-a-",
		"image: 9.1.0":                           "the image of 0a",
		"users: [alice]":                         "lacks the user alice",
		"noUsers: [default]":                     "has the user default",
		"functions: [library]":                   "lacks the library",
		"servesSecret: true":                     "0 of 4 members serve",
		"failovers: 1":                           "failovers is 0",
		"replacedPods: 1":                        "replacedPods is 0",
		"fullSyncs: 0":                           "fullSyncs is 2",
		"slotsMoved: 1":                          "slotsMoved is 0",
		"actions: {AssignSlots: 0}":              "AssignSlots actions is 1",
		"operatorWrites: 0":                      "operatorWrites is",
		"acknowledgedWrites: {max: 199}":         "acknowledgedWrites is 2",
		"lostWrites: 1":                          "lostWrites is 0",
		"evictedKeys: 1":                         "evictedKeys is 0",
		"objects: [{kind: Secret, name: no}]":    "there is no Secret no",

		"objects: [{kind: Service, absent: true}]":                              "Service demo exists",
		"objects: [{kind: Pod, of: all, has: {spec: {restartPolicy: Always}}}]": "Pod 0a does not have",
	} {
		g := NewWithT(t)
		failure := play(t, parse(g, "expect: {"+expectation+"}")).Failure
		g.Expect(failure).To(HaveField("Message", ContainSubstring(complaint)), expectation)
		g.Expect(failure).To(And(HaveField("Name", Expectation), HaveField("Place", "s.yaml:10")))
	}
}

func TestStepsThatCannotBeTakenFailUnlessTheScenarioIsLenient(t *testing.T) {
	for step, complaint := range map[string]string{
		"crash: syncing member":                  "picks no member",
		"crash: primary of shard 7":              "picks no member",
		"wait: {action: Promote, within: 1s}":    "the operator has not done",
		"wait: {until: {shards: 9}, within: 1s}": "after 1s, shards is 2",
		"delete: Secret/absent":                  "not found",
	} {
		g := NewWithT(t)
		s := parse(g, step)
		g.Expect(play(t, s).Failure).To(HaveField("Message", ContainSubstring(complaint)), step)
		s.Lenient = true
		g.Expect(play(t, s).Failure).To(BeNil(), step)
	}
}

func TestARunFailsIfItNeverSettles(t *testing.T) {
	g := NewWithT(t)
	s := parse(g, "patch: {spec: {configRef: missing}}")
	g.Expect(play(t, s).Failure).To(HaveField("Name", string(invariant.Settles)))
	s.StaysUnsettled = true
	g.Expect(play(t, s).Failure).To(BeNil())
}

func TestCountsStartAtAMark(t *testing.T) {
	g := NewWithT(t)
	counts := "expect: {failovers: %d, replacedPods: %[1]d, actions: {Promote: %[1]d}, events: [{reason: Promote, count: %[1]d}], stallAtMost: %s}"
	crashed := []string{"crash: primary of shard 0", "wait: settled", fmt.Sprintf(counts, 1, "5s")}
	g.Expect(play(t, parse(g, append(crashed, "mark: healed", fmt.Sprintf(counts, 0, "1ms"))...)).Failure).To(BeNil())
	g.Expect(play(t, parse(g, append(crashed, fmt.Sprintf(counts, 1, "1ms"))...)).Failure).To(HaveField("Message", ContainSubstring("a write waited")))
}

func TestTheOperatorsFaultsBite(t *testing.T) {
	for fault, sign := range map[string]string{
		"apiErrors: 100":     "unable to handle the request",
		"lostReplies: 100":   "did not complete",
		"operatorDown: true": "",
		"staleCache: 6h":     "",
	} {
		g := NewWithT(t)
		result := play(t, parse(g, fault, "patch: {spec: {shards: 3}}", "wait: 10s", "expect: {shards: 2}", "restartOperator: now", "heal: all"))
		g.Expect(result.Failure).To(BeNil(), result.Transcript())
		g.Expect(result.Transcript()).To(ContainSubstring(sign))
	}
}
