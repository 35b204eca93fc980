package scenario

import (
	"bytes"
	"fmt"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// cluster takes lines 1 to 9, so a scenario after it starts on line 10.
const cluster = `apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata:
  name: demo
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 1
---
`

func read(text string) (*Scenario, error) { return Parse("dir/s.yaml", strings.NewReader(text)) }

func steps(lines ...string) string {
	return cluster + "steps:\n- " + strings.Join(lines, "\n- ") + "\n"
}

func TestBadFilesNameThePlaceAndTheCause(t *testing.T) {
	edited := func(old, replacement string) string { return strings.Replace(steps("wait: 1s"), old, replacement, 1) }
	bomb := "a: &a [x, x, x, x, x, x, x, x, x]\n"
	for level := 'b'; level <= 'k'; level++ {
		bomb += fmt.Sprintf("%c: &%[1]c [%s]\n", level, strings.Repeat("*"+string(level-1)+", ", 9))
	}
	for _, c := range []struct {
		text  string
		line  int
		cause string
	}{
		{"", 0, "no scenario"},
		{"steps: []", 0, "no manifest is a ValkeyCluster"},
		{"steps:\n\t- wait: 1s", 2, "not YAML"},
		{"- wait: 1s", 1, "expected names with values"},
		{cluster + "steps: []\n---\nsteps: []", 12, "a second scenario"},
		{cluster + "zone: [a]", 10, `unknown field "zone"`},
		{cluster + "steps: []\nsteps: []", 11, `"steps" is given twice`},
		{cluster + "zones: [{name: a, nodes: many}]", 10, "nodes takes a whole number"},
		{cluster + "data: {valueBytes: 1}", 10, "data needs keys"},
		{steps("wait: 1s", "explode: all"), 12, `unknown step "explode"`},
		{steps("nodeDown: zone-x"), 11, `unknown zone or Node "zone-x"`},
		{steps("partition: {members: zone-a, from: zone-a-3}"), 11, `unknown zone or Node "zone-a-3"`},
		{steps("crash: the boss of shard 1"), 11, "picks nobody"},
		{steps("{crash: all, hang: all}"), 11, "both crash and hang"},
		{steps("{crash: all, for: 1s}"), 11, "does not last"},
		{steps("{crash: all, cluster: other}"), 11, `unknown cluster "other"`},
		{steps("operatorDown: false"), 11, "does nothing"},
		{steps("heal: crash"), 11, `unknown lasting step "crash"`},
		{steps("wait: 10"), 11, "not a length of time"},
		{steps("wait: {settled: true, time: 1s}"), 11, "exactly one of"},
		{steps("expect: {}"), 11, "expects nothing"},
		{steps("expect: {actions: {}}"), 11, "expects nothing"},
		{steps("expect: {conditions: {Happy: true}}"), 11, `unknown condition "Happy"`},
		{steps("expect: {state: Fine}"), 11, "state is one of"},

		{edited("shards: 3", "shards: 0"), 7, "spec.shards"},
		{edited("shards: 3", "shard: 3"), 7, "unknown field"},
		{edited("  configRef: standard\n", ""), 5, "spec.configRef: Required value"},
		{edited("name: demo", "name: Demo"), 4, "metadata.name"},
		{edited("kind: ValkeyCluster", "kind: Deployment"), 2, `no kind "Deployment"`},
		{edited("v1alpha1", "v1"), 1, "the apiVersion of a ValkeyCluster"},
		{steps("patch:\n    spec:\n      replicasPerShard: 10"), 13, "spec.replicasPerShard"},
		{steps("patch: {spec: {tls: {secretRef: s}}}"), 11, "tls"},
		{steps("patch: {kind: ValkeyConfig, name: c, spec: {baseRef: b}}"), 11, `no ValkeyConfig "c"`},
		{steps("delete: ValkeyCluster/demo", "patch: {spec: {shards: 2}}"), 12, `no ValkeyCluster "demo"`},
		{steps("patch: {kind: Service, spec: {prots: []}}"), 11, "prots"},
		{steps("apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyConfig, metadata: {name: c}, spec: {valkey: {appendonly: no}}}"), 11, "boolean"},

		{strings.Repeat("#", MaxFileBytes+1), 0, "past the limit"},
		{bomb, -1, "past the limit"},
		{"a: &a [*a]", 1, "past the limit"},
		{steps(strings.Split(strings.Repeat("wait: 1s,", 1000)+"wait: 1s", ",")...), 11, "1001 items"},
		{steps("wait: 4h", "wait: 4h"), 12, "the waits add up"},
		{edited("shards: 3", "shards: 501"), 7, "1002 members"},
		{cluster + "zones: [{name: a, nodes: 300}, {name: b, nodes: 300}]", 10, "more Nodes"},
		{cluster + "zones: [a, Zone_B]", 10, `zone "Zone_B"`},
	} {
		g := NewWithT(t)
		_, err := read(c.text)
		g.Expect(err).To(MatchError(ContainSubstring(c.cause)))
		if c.line >= 0 {
			g.Expect(err.Error()).To(HavePrefix(Place("dir/s.yaml", c.line) + ": "))
		}
	}
}

func marshal(g Gomega, text string) string {
	s, err := read(text)
	g.Expect(err).NotTo(HaveOccurred())
	written, err := s.Marshal()
	g.Expect(err).NotTo(HaveOccurred())
	return string(written)
}

func TestFilesAsPeopleSaveThemReadLikeCleanOnes(t *testing.T) {
	clean := steps("crash: primary of shard 1", "mark: >\n    two\n    lines", "expect: {members: 6}")
	for name, text := range map[string]string{
		"CRLF":            strings.ReplaceAll(clean, "\n", "\r\n"),
		"BOM":             "\ufeff" + clean,
		"comments":        "# top\n" + strings.ReplaceAll(clean, "\n- ", "\n# note\n\n- ") + "# end",
		"blank documents": "---\n---\n# nothing\n---\n" + strings.Replace(clean, "---\n", "---\n\n---\n", 1) + "---\n",
		"other words":     strings.Replace(clean, "primary of", "the  primary of", 1),
		"a merge key":     strings.Replace(clean, "{members: 6}", "{<<: {members: 6}}", 1),
	} {
		g := NewWithT(t)
		g.Expect(marshal(g, text)).To(Equal(marshal(g, clean)), name)
	}
}

func TestWhatIsWrittenReadsBack(t *testing.T) {
	g := NewWithT(t)
	written := marshal(g, steps(
		"{partition: {members: [shard 0, zone-b], from: replicas, oneWay: true}, for: 1m30s}",
		`patch: {metadata: {annotations: {a: "yes", b: "1", c: null}}}`,
		"restartOperator: now", "quota: 0", "certificate: {secret: s, validFor: -1h}",
		"wait: {until: {conditions: {Ready: false}, failovers: {min: 1}, members: 0}}",
	))
	g.Expect(marshal(g, written)).To(Equal(written))
	s, err := Parse("s.yaml", bytes.NewReader([]byte(written)))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.Steps[0].For).To(Equal(Duration(90 * time.Second)))
	g.Expect(s.Steps[0].Partition.Members).To(Equal(Victims{{Who: Members}, {Place: "zone-b", Shard: AnyShard}}))
	g.Expect(s.Steps[1].Patch.Metadata["annotations"]).To(Equal(map[string]any{"a": "yes", "b": "1", "c": nil}))
	g.Expect(s.Steps[3].Quota).To(HaveValue(BeZero()))
	g.Expect(s.Steps[5].Wait.Until.Members).To(Equal(Exactly(0)))
}

func TestManifestsGetTheDefaultsOfTheCRDs(t *testing.T) {
	g := NewWithT(t)
	s, err := read(strings.Replace(steps("wait: 1s"), "spec:", "spec:\n  networking: {}", 1))
	g.Expect(err).NotTo(HaveOccurred())
	object, err := s.Manifests[0].Object()
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(object.GetNamespace()).To(Equal(DefaultNamespace))
	g.Expect(object.(*v1alpha1.ValkeyCluster).Spec.Networking.ClusterDomain).To(Equal("cluster.local"))
}

func TestAStepThatAWorldCannotDoIsRefused(t *testing.T) {
	g := NewWithT(t)
	s, err := read(steps("crash: all", "partition: zone-a"))
	g.Expect(err).NotTo(HaveOccurred())
	kind := world.Kind{Name: "small", Supports: func(fault world.FaultKind) bool { return fault != world.Partition }}
	g.Expect(s.CheckWorld(kind)).To(MatchError(HavePrefix("dir/s.yaml:12: the small world cannot do this partition step")))
}

func TestAPatchMergesAndLeavesItsTargetAlone(t *testing.T) {
	g := NewWithT(t)
	s, err := read(steps("patch: {spec: {shards: 5, placement: {zones: [zone-a], nodeSelector: null}}}"))
	g.Expect(err).NotTo(HaveOccurred())
	g.Expect(s.Steps[0].Patch.Onto(s.Manifests[0]).Fields["spec"]).To(Equal(map[string]any{
		"configRef": "standard", "shards": int64(5), "replicasPerShard": int64(1), "placement": map[string]any{"zones": []any{"zone-a"}},
	}))
	g.Expect(s.Manifests[0].Fields["spec"]).To(HaveKeyWithValue("shards", int64(3)))
}
