// Package runner plays a scenario in a world, and judges it.
package runner

import (
	"cmp"
	"context"
	"errors"
	"fmt"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/chronicle"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Options say where a scenario plays, and how much of it is written down.
type Options struct {
	World world.Kind
	// Seed overrides the scenario's, unless it is zero.
	Seed uint64
	// Quiet leaves the timeline and the history out. Verbose adds every wait, write and change of a member.
	Quiet, Verbose bool
	// OnEntry hears of each line of the timeline as it is written.
	OnEntry func(record.Entry)
}

// Expectation is the Failure.Name of a step that did not go as the scenario says.
const Expectation = "expectation"

// errFailed ends a run whose failure has been recorded.
var errFailed = errors.New("the run has failed")

type run struct {
	ctx      context.Context
	scenario *scenario.Scenario
	kind     world.Kind
	world    world.World
	checker  *invariant.Checker
	// story is nil in a quiet run.
	story  *chronicle.Chronicle
	result *record.Result

	keys     []types.NamespacedName
	clusters []*cluster
	nodes    map[string]int
	step     *scenario.Step
	// lasting holds the faults in force.
	lasting []lastingFault
	serial  int
	// stirredAt is when the scenario last changed anything.
	stirredAt time.Duration
	// freshAt is when a cache that has stopped lagging has had the changes that were on their way,
	// and a store that works again has been found to.
	freshAt time.Duration
	// retriedAt is when the requests that a fault has failed will have been sent again.
	retriedAt time.Duration
	stirred   bool
	// activeAt is when the operator last wrote, or found that a wait of its own had ended.
	activeAt time.Duration
	// awaited is what the step in hand waits for the operator to do. It is nil once it has.
	awaited *scenario.Wait
	// measuring is nil except during a wait for an outcome.
	measuring *measure

	authorities  map[string]*testcert.Pair
	markedAt     time.Duration
	markedWrites int
}

// Run plays a scenario. A failed run is a Result; an error means that it could not be played.
func Run(ctx context.Context, s *scenario.Scenario, options Options) (_ *record.Result, err error) {
	if err := s.CheckWorld(options.World); err != nil {
		return nil, err
	}
	r := &run{
		ctx: ctx, scenario: s, kind: options.World, checker: invariant.New(options.World.Exact),
		keys: s.Clusters(), nodes: map[string]int{}, authorities: map[string]*testcert.Pair{},
		result: Blank(s, options),
	}
	for _, key := range r.keys {
		r.clusters = append(r.clusters, &cluster{Family: r.checker.Tree.Family(key), actions: map[string]int{}})
	}
	if !options.Quiet {
		r.story = chronicle.New(&r.checker.Tree, options.Verbose, options.OnEntry)
	}
	r.world, err = options.World.Start(ctx, configure(world.Config{
		Seed: r.result.Seed, Observer: r, IPv6: s.IPv6, DefaultZoneSpread: v1alpha1.ZoneSpread(s.DefaultZoneSpread),
	}, s.Start))
	if err != nil {
		return nil, err
	}
	defer func() { err = errors.Join(err, r.world.Close()) }()
	if err := r.play(); err != nil && !errors.Is(err, errFailed) {
		return nil, err
	}
	return r.result, r.conclude()
}

// Blank returns the result of a run that has yet to begin.
func Blank(s *scenario.Scenario, options Options) *record.Result {
	return &record.Result{
		Scenario: s.Name, Description: s.Description, World: options.World.Name, Seed: cmp.Or(options.Seed, s.Seed, 1),
		Faults: map[string]int{}, Rules: map[string]int{},
	}
}

func (r *run) play() error {
	for _, zone := range r.scenario.ZonesOrDefault() {
		if err := r.addNodes(zone); err != nil {
			return err
		}
	}
	if err := r.setOut(); err != nil {
		return err
	}
	if err := r.takeAll(r.scenario.Steps); err != nil {
		return err
	}
	if r.step = nil; r.scenario.StaysUnsettled {
		return r.verify()
	}
	return r.calmDown()
}

// errSkipped ends a step of a lenient scenario that cannot be taken.
var errSkipped = errors.New("the step was skipped")

// cannot fails the run, or skips the step in a lenient one.
func (r *run) cannot(format string, args ...any) error {
	if r.scenario.Lenient {
		r.tell(record.Check, nil, "skip", format, args...)
		return errSkipped
	}
	return r.fail(Expectation, r.world.Now(), fmt.Sprintf(format, args...))
}

func (r *run) fail(name string, at time.Duration, message string) error {
	r.result.Failure = &record.Failure{At: record.Seconds(at), Name: name, Message: r.story.Shorten(message)}
	if r.step != nil && r.step.Line > 0 {
		r.result.Failure.Place = scenario.Place(r.scenario.File, r.step.Line)
	}
	return errFailed
}

// verify fails the run if an invariant has been broken.
func (r *run) verify() error {
	if v := r.checker.Violation(); v != nil {
		return r.fail(string(v.Name), v.At, v.Message)
	}
	return nil
}

// tell adds a line to the timeline. The cluster may be nil.
func (r *run) tell(kind record.EntryKind, c *cluster, what, format string, args ...any) {
	if r.story == nil {
		return
	}
	var key types.NamespacedName
	if c != nil {
		key = c.Key
	}
	r.story.Add(r.world.Now(), kind, key, what, fmt.Sprintf(format, args...))
}

func (r *run) conclude() error {
	verdict := &r.result.Verdict
	stalls := map[types.NamespacedName][]world.Stall{}
	for _, c := range r.clusters {
		if err := r.audit(c); err != nil {
			return err
		}
		verdict.WritesAcknowledged += c.ledger.Acknowledged
		verdict.WritesLost += c.ledger.Lost
		verdict.WritesEvicted += c.ledger.Evicted
		verdict.LongestStall = max(verdict.LongestStall, record.Seconds(longestStall(c.ledger.Stalls, 0)))
		verdict.Failovers += c.Failovers
		verdict.Members += len(c.Lives)
		stalls[c.Key] = c.ledger.Stalls
	}
	verdict.Duration = record.Seconds(r.world.Now())
	r.result.Passed = r.result.Failure == nil && r.verify() == nil
	r.result.Invariants = map[string]record.Scrutiny{}
	for name, count := range r.checker.Counts() {
		r.result.Invariants[string(name)] = record.Scrutiny(count)
	}
	if r.story != nil {
		r.result.Timeline, r.result.Clusters = r.story.Close(r.world.Now(), stalls)
	}
	return nil
}

func longestStall(stalls []world.Stall, since time.Duration) (longest time.Duration) {
	for _, stall := range stalls {
		longest = max(longest, stall.To-max(stall.From, since))
	}
	return longest
}
