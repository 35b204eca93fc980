package record

import (
	"fmt"
	"strings"
)

// Line writes an entry for a terminal. It names the cluster only if asked to.
func (e Entry) Line(withCluster bool) string {
	reason := e.Reason
	if e.Kind == Wait {
		reason = "waits: " + reason
	}
	if withCluster && e.Cluster != "" {
		reason = "[" + e.Cluster + "] " + reason
	}
	if e.Repeats > 0 {
		reason += fmt.Sprintf(" (x%d)", e.Repeats+1)
	}
	return fmt.Sprintf("%8s  %-8s  %-18s %s\n", e.At, e.actor(), e.What, reason)
}

func (e Entry) actor() string {
	switch e.Kind {
	case Action, Wait:
		return "operator"
	case Happening:
		return "cluster"
	case Fault:
		return "FAULT"
	}
	return string(e.Kind)
}

// Heading is the first lines of a transcript.
func (r *Result) Heading() string {
	heading := fmt.Sprintf("# %s, in the %s world, seed %d\n", r.Scenario, r.World, r.Seed)
	if r.Description != "" {
		heading += "# " + strings.Join(strings.Fields(r.Description), " ") + "\n"
	}
	return heading + "# Members are named by shard and age: 1a is the first member of shard 1.\n"
}

// Summary is the last lines of a transcript: the verdict and its figures.
func (r *Result) Summary() string {
	outcome := "PASS " + r.Scenario
	if f := r.Failure; f != nil {
		outcome = fmt.Sprintf("FAIL %s at %s: %s: %s", r.Scenario, f.At, f.Name, f.Message)
		if f.Place != "" {
			outcome += "\n  during the step at " + f.Place
		}
	}
	v := r.Verdict
	evicted := ""
	if v.WritesEvicted > 0 {
		evicted = fmt.Sprintf("  keys evicted         %d\n", v.WritesEvicted)
	}
	return fmt.Sprintf(`
%s
  writes acknowledged  %d
  writes lost          %d
%s  longest write stall  %s
  failovers            %d
  time to settle       %s
`, outcome, v.WritesAcknowledged, v.WritesLost, evicted, v.LongestStall, v.Failovers, v.TimeToSettle)
}

// Transcript is the whole run as text.
func (r *Result) Transcript() string {
	var text strings.Builder
	text.WriteString(r.Heading())
	for _, entry := range r.Timeline {
		text.WriteString(entry.Line(len(r.Clusters) > 1))
	}
	return text.String() + r.Summary()
}
