package search

import (
	"bytes"
	"cmp"
	"context"
	"fmt"
	"maps"
	"runtime"
	"slices"
	"sync"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

// Options bound a search. It ends with whichever of Seeds and For comes first; zero means no such bound.
type Options struct {
	From  uint64
	Seeds int
	For   time.Duration
	// KeepGoing goes on after a failure.
	KeepGoing bool
	// Progress hears of the seeds run and failed so far, after each.
	Progress func(seeds, failures int)
}

// Summary is the outcome of a search.
type Summary struct {
	From    uint64         `json:"from"`
	Seeds   int            `json:"seeds"`
	Elapsed record.Seconds `json:"elapsedSeconds"`
	// Failures are in order of seed.
	Failures []Failure `json:"failures"`

	MembersPerSeed   float64        `json:"membersPerSeed"`
	FaultsPerSeed    float64        `json:"faultsPerSeed"`
	SimulatedPerSeed record.Seconds `json:"simulatedSecondsPerSeed"`
	// Faults counts how often each began, and Rules how often each acted or waited. Both name those that never did.
	Faults      map[string]int `json:"faults"`
	Rules       map[string]int `json:"rules"`
	FaultsNever []string       `json:"faultsNeverFired"`
	RulesNever  []string       `json:"rulesNeverFired"`
	// Invariants counts how often each was judged and excused.
	Invariants map[string]record.Scrutiny `json:"invariants"`
}

// Failure is a seed that broke an invariant.
type Failure struct {
	Seed uint64 `json:"seed"`
	record.Failure
	// File is where its shrunk scenario was written, if it was.
	File string `json:"file,omitempty"`
}

type search struct {
	Options
	mu      sync.Mutex
	began   time.Time
	started int
	summary Summary
	members int
	time    record.Seconds
	err     error
}

// Explore runs seeds on every core. If ctx ends, it sums up the seeds that had finished.
func Explore(ctx context.Context, options Options) (*Summary, error) {
	s := &search{Options: options, began: time.Now()}
	s.summary = Summary{From: options.From, Failures: []Failure{}, Faults: zeros(faultNames()), Rules: zeros(controllers.Rules())}
	s.summary.Invariants = map[string]record.Scrutiny{}
	for _, name := range invariant.Names() {
		s.summary.Invariants[string(name)] = record.Scrutiny{}
	}
	var workers sync.WaitGroup
	for range runtime.GOMAXPROCS(0) {
		workers.Go(func() {
			for seed, more := s.next(); more; seed, more = s.next() {
				result, err := play(ctx, Draw(seed))
				if ctx.Err() != nil {
					return
				}
				s.add(seed, result, err)
			}
		})
	}
	workers.Wait()
	return s.conclude(), s.err
}

func (s *search) next() (seed uint64, more bool) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if s.err != nil || len(s.summary.Failures) > 0 && !s.KeepGoing || s.Seeds > 0 && s.started >= s.Seeds || s.For > 0 && time.Since(s.began) >= s.For {
		return 0, false
	}
	s.started++
	return s.From + uint64(s.started-1), true
}

func (s *search) add(seed uint64, result *record.Result, err error) {
	s.mu.Lock()
	defer s.mu.Unlock()
	if err != nil {
		s.err = fmt.Errorf("seed %d: %w", seed, err)
		return
	}
	s.summary.Seeds++
	s.members += result.Verdict.Members
	s.time += result.Verdict.Duration
	for fault, count := range result.Faults {
		s.summary.Faults[fault] += count
	}
	for rule, count := range result.Rules {
		s.summary.Rules[rule] += count
	}
	for name, count := range result.Invariants {
		sum := s.summary.Invariants[name]
		s.summary.Invariants[name] = record.Scrutiny{Judged: sum.Judged + count.Judged, Excused: sum.Excused + count.Excused}
	}
	if result.Failure != nil {
		s.summary.Failures = append(s.summary.Failures, Failure{Seed: seed, Failure: *result.Failure})
	}
	if s.Progress != nil {
		s.Progress(s.summary.Seeds, len(s.summary.Failures))
	}
}

func (s *search) conclude() *Summary {
	summary, seeds, faults := &s.summary, max(s.summary.Seeds, 1), 0
	for _, count := range summary.Faults {
		faults += count
	}
	summary.Elapsed = record.Seconds(time.Since(s.began))
	summary.MembersPerSeed, summary.FaultsPerSeed = float64(s.members)/float64(seeds), float64(faults)/float64(seeds)
	summary.SimulatedPerSeed = s.time / record.Seconds(seeds)
	summary.FaultsNever, summary.RulesNever = never(summary.Faults), never(summary.Rules)
	slices.SortFunc(summary.Failures, func(a, b Failure) int { return cmp.Compare(a.Seed, b.Seed) })
	return summary
}

// faultNames lists the steps that a run counts as faults.
func faultNames() []string {
	names := []string{"deletePod", "evict", "removeNodes", "restoreObjects", "wipeStatus"}
	for _, verb := range scenario.Verbs() {
		if verb.Fault != "" {
			names = append(names, verb.Name)
		}
	}
	return names
}

func zeros(names []string) map[string]int {
	counts := map[string]int{}
	for _, name := range names {
		counts[name] = 0
	}
	return counts
}

func never(counts map[string]int) []string {
	return slices.DeleteFunc(slices.Sorted(maps.Keys(counts)), func(name string) bool { return counts[name] > 0 })
}

// Shrink returns a small scenario that breaks the same invariant as a failing seed.
func Shrink(ctx context.Context, failure Failure) (*scenario.Scenario, error) {
	small := shrink(draw(failure.Seed), func(s *scenario.Scenario) bool {
		result, err := play(ctx, s)
		return err == nil && result.Failure != nil && result.Failure.Name == failure.Name && readsBack(s)
	})
	small.Name, small.Description = "", fmt.Sprintf("Seed %d of the search, shrunk. It was found to break %s.", failure.Seed, failure.Name)
	return small, ctx.Err()
}

// readsBack is false of a scenario that plays, but would be refused as a file, as for a step about a cluster that is never applied.
func readsBack(s *scenario.Scenario) bool {
	text, err := s.Marshal()
	if err == nil {
		_, err = scenario.Parse(s.File, bytes.NewReader(text))
	}
	return err == nil
}
