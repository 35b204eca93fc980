package report

import (
	"fmt"
	"os"
	"path/filepath"
	"testing"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
)

func at(seconds float64) record.Seconds { return record.Seconds(seconds * float64(time.Second)) }

func during(from, to float64) record.Interval { return record.Interval{From: at(from), To: at(to)} }

// crashRun lasts 20 s. Every primary dies after 10 s, and its replica takes over 2 s later.
func crashRun(shards int) *record.Result {
	result := &record.Result{
		Scenario: "crash", World: "memory", Seed: 1, Passed: true,
		Verdict:  record.Verdict{WritesAcknowledged: 12345, LongestStall: at(2), Failovers: shards, Duration: at(20)},
		Timeline: []record.Entry{{At: at(10), Kind: record.Fault, Cluster: "demo", What: "crash", Reason: "primaries"}},
	}
	history := record.History{
		Name:     "demo",
		Coverage: []record.Coverage{{}, {At: at(1), Slots: 16384}, {At: at(10)}, {At: at(12), Slots: 16384}},
		Stalls:   []record.Interval{during(10, 12)},
	}
	for shard := range shards {
		member := func(age, zone string, spans ...record.Span) string {
			name := fmt.Sprint(shard) + age
			history.Members = append(history.Members, record.Lane{Name: name, Pod: "demo-" + name, Shard: shard, Zone: zone, Node: zone + "-1", Spans: spans})
			return name
		}
		old := member("a", "zone-b", record.Span{Interval: during(0, 10), Role: record.Primary}, record.Span{Interval: during(10, 20), Role: record.Dead})
		heir := member("b", "zone-a", record.Span{Interval: during(0, 12), Role: record.Replica}, record.Span{Interval: during(12, 20), Role: record.Primary})
		result.Timeline = append(result.Timeline, record.Entry{
			At: at(12), Kind: record.Action, Cluster: "demo", What: "promote-replica", Reason: heir + " replaces " + old, Members: []string{heir},
		})
	}
	result.Clusters = []record.History{history}
	return result
}

func TestQuietTimeIsFoldedButAStallIsNot(t *testing.T) {
	g := NewWithT(t)
	s := scaleOf(&record.Result{
		Verdict:  record.Verdict{Duration: at(1000)},
		Timeline: []record.Entry{{At: at(4)}},
		Clusters: []record.History{{Stalls: []record.Interval{during(600, 640)}}},
	})

	g.Expect(s.folds).To(Equal([]record.Interval{during(4, 600), during(640, 1000)}))
	g.Expect(s.box(during(600, 640))).To(Equal(box{Left: 14, Width: 80}))
	g.Expect(s.place(at(1000))).To(BeEquivalentTo(100))
	g.Expect(s.axis().Folds[1].Length).To(Equal("6m"))
	g.Expect(s.axis().Ticks[:3]).To(Equal([]tick{{0, "0s"}, {14, "10m"}, {24, "10m5s"}}))
}

func TestAChartHoldsOnlyWhatConcernsItsCluster(t *testing.T) {
	g := NewWithT(t)
	result := crashRun(1)
	other := result.Clusters[0]
	other.Name = "other"
	result.Clusters = append(result.Clusters, other)
	result.Timeline = append(result.Timeline, record.Entry{At: at(15), Kind: record.Fault, What: "nodeDown", Reason: "zone-c"})
	charts := pageOf(result).Charts

	g.Expect(charts[0].Flags).To(HaveLen(2))
	g.Expect(charts[0].Shards[0].Zones[0].Lanes[0].Marks).To(HaveLen(1))
	g.Expect(charts[1].Flags).To(HaveExactElements(HaveField("Label", "nodeDown zone-c")))
	g.Expect(charts[1].Shards[0].Zones[0].Lanes[0].Marks).To(BeEmpty())
	g.Expect(charts[1].Rules).To(BeEmpty())
}

func TestARunThatEndedAtOnceStillHasAPage(t *testing.T) {
	g := NewWithT(t)
	result := &record.Result{Failure: &record.Failure{Message: "nobody to crash"}, Clusters: []record.History{{Name: "demo"}}}
	path := filepath.Join(t.TempDir(), "report.html")

	g.Expect(WriteFile(path, result)).To(Succeed())
	g.Expect(os.ReadFile(path)).To(And(ContainSubstring("nobody to crash"), Not(ContainSubstring("NaN"))))
	g.Expect(WriteFile(filepath.Join(path, "below-a-file"), result)).To(MatchError(ContainSubstring("below-a-file")))
}
