package search

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
)

// String writes the summary for a terminal.
func (s *Summary) String() string {
	var text strings.Builder
	text.WriteString(table("faults", s.Faults) + table("rules", s.Rules) + scrutinyTable(s.Invariants))
	if len(s.FaultsNever) > 0 {
		text.WriteString("faults that never fired: " + strings.Join(s.FaultsNever, ", ") + "\n")
	}
	if len(s.RulesNever) > 0 {
		text.WriteString("rules that never fired: " + strings.Join(s.RulesNever, ", ") + "\n")
	}
	fmt.Fprintf(&text, "%d seeds from %d in %s, %.1f a second\n", s.Seeds, s.From, s.Elapsed, float64(s.Seeds)/time.Duration(s.Elapsed).Seconds())
	fmt.Fprintf(&text, "a seed has %.1f members, %.1f faults and %s of simulated time\n\n", s.MembersPerSeed, s.FaultsPerSeed, s.SimulatedPerSeed)
	for _, f := range s.Failures {
		fmt.Fprintf(&text, "FAIL seed %d at %s: %s: %s\n", f.Seed, f.At, f.Name, f.Message)
		if f.File != "" {
			fmt.Fprintf(&text, "  valkey-sim run %s\n", f.File)
		}
	}
	if len(s.Failures) == 0 {
		return text.String() + "PASS\n"
	}
	return text.String() + fmt.Sprintf("%d of %d seeds failed; see one in full with: valkey-sim run seed:%d --verbose\n", len(s.Failures), s.Seeds, s.Failures[0].Seed)
}

func scrutinyTable(counts map[string]record.Scrutiny) string {
	text := fmt.Sprintf("%-41s %9s %9s\n", "invariants", "judged", "excused")
	for _, name := range slices.Sorted(maps.Keys(counts)) {
		text += fmt.Sprintf("  %-39s %9d %9d\n", name, counts[name].Judged, counts[name].Excused)
	}
	return text + "\n"
}

func table(title string, counts map[string]int) string {
	const columns = 3
	text := title
	for i, name := range slices.Sorted(maps.Keys(counts)) {
		if i%columns == 0 {
			text += "\n"
		}
		text += fmt.Sprintf("  %-19s %7d", name, counts[name])
	}
	return text + "\n\n"
}
