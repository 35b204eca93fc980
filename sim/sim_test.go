package sim_test

import (
	"flag"
	"os"
	"path/filepath"
	"strings"
	"testing"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/sim"
)

var update = flag.Bool("update", false, "rewrite the golden transcripts and the JSON Schema")

func expectGolden(g Gomega, path, got string) {
	path = filepath.Join("..", "scenarios", path)
	if *update {
		g.Expect(os.MkdirAll(filepath.Dir(path), 0o755)).To(Succeed())
		g.Expect(os.WriteFile(path, []byte(got), 0o644)).To(Succeed())
	}
	want, err := os.ReadFile(path)
	g.Expect(err).NotTo(HaveOccurred(), "write it with: go test ./sim -update")
	g.Expect(strings.Split(got, "\n")).To(HaveExactElements(strings.Split(string(want), "\n")), "if the change is meant: go test ./sim -update")
}

func play(t *testing.T, name string, seed uint64) *sim.Result {
	t.Helper()
	g := NewWithT(t)
	scenario, err := sim.Load(name)
	g.Expect(err).NotTo(HaveOccurred())
	result, err := sim.Run(t.Context(), scenario, sim.Options{Seed: seed})
	g.Expect(err).NotTo(HaveOccurred())
	return result
}

// A run must pass before its transcript is compared, so rewriting the files cannot bless a failure.
func TestBuiltInScenariosPassInMemory(t *testing.T) {
	for _, name := range sim.Names() {
		t.Run(name, func(t *testing.T) {
			t.Parallel()
			g := NewWithT(t)
			result := play(t, name, 0)
			g.Expect(result.Failure).To(BeNil(), result.Transcript())
			if !strings.HasPrefix(name, "regressions/") {
				expectGolden(g, filepath.Join("transcripts", name+".txt"), result.Transcript())
			}
			other := play(t, name, result.Seed+1)
			g.Expect(other.Failure).To(BeNil(), other.Transcript())
		})
	}
}

func TestTheSameSeedGivesTheSameRun(t *testing.T) {
	g := NewWithT(t)
	first := play(t, "zone-failure", 7)
	g.Expect(play(t, "zone-failure", 7)).To(Equal(first))
	g.Expect(play(t, "zone-failure", 8).Timeline).NotTo(Equal(first.Timeline))
}

func TestTheHistoryShowsAFailover(t *testing.T) {
	g := NewWithT(t)
	history := play(t, "primary-crash", 0).Clusters[0]
	var stories []string
	for _, lane := range history.Members {
		story := lane.Name + ":"
		for _, span := range lane.Spans {
			story += " " + string(span.Role)
		}
		stories = append(stories, story)
	}
	g.Expect(stories).To(ContainElements(MatchRegexp(`^1a: pending joining primary dead$`), MatchRegexp(`^1b: .* replica .*primary$`), HavePrefix("1c: pending")))
	g.Expect(history.Coverage).To(ContainElement(HaveField("Slots", BeNumerically("~", 10923, 1))))
	g.Expect(history.Stalls).NotTo(BeEmpty())
}

func TestTheSchemaIsCurrent(t *testing.T) {
	g := NewWithT(t)
	schema, err := sim.Schema()
	g.Expect(err).NotTo(HaveOccurred())
	expectGolden(g, "scenario.schema.json", string(schema))
}
