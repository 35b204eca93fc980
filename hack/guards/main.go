// Command guards drops each of the planner's guards in turn, and lists those whose absence no test,
// scenario, transcript or seed notices. A guard is an operand of && or ||. Run it from the
// repository's root, with the names of the planner's files to try only those.
package main

import (
	"context"
	"flag"
	"fmt"
	"os"
	"os/signal"
	"runtime"
	"slices"

	"golang.org/x/sync/errgroup"

	"github.com/valkeyoperator/valkey-operator/sim"
)

func main() {
	seeds := flag.Int("seeds", 150, "seeds to play after the scenarios")
	flag.Parse()
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, *seeds, flag.Args())
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "guards:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, seeds int, files []string) error {
	scratch, err := os.MkdirTemp("", "guards")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	guards, overlay, err := instrument(".", scratch)
	if err != nil {
		return err
	}
	if len(files) > 0 {
		guards = slices.DeleteFunc(guards, func(g guard) bool { return !slices.Contains(files, g.file) })
	}
	b, err := build(ctx, overlay, scratch)
	if err != nil {
		return err
	}
	noticed := make([]bool, len(guards))
	if err := tryRest(ctx, guards, noticed, b.testsNotice); err != nil {
		return err
	}

	var rest []int
	for i, g := range guards {
		if !noticed[i] {
			rest = append(rest, g.number)
		}
	}
	fmt.Printf("the planner's own tests notice %d of %d guards\n", len(guards)-len(rest), len(guards))
	runs := sim.Names()
	for seed := range seeds {
		runs = append(runs, fmt.Sprintf("seed:%d", seed+1))
	}
	runsOf, err := b.survey(ctx, rest, runs)
	if err != nil {
		return err
	}
	err = tryRest(ctx, guards, noticed, func(ctx context.Context, guard int) (bool, error) { return b.runsNotice(ctx, guard, runsOf[guard]) })
	if err != nil {
		return err
	}
	return judge(os.Stdout, guards, noticed, excused())
}

// tryRest asks notices about each guard that nothing has noticed yet.
func tryRest(ctx context.Context, guards []guard, noticed []bool, notices func(context.Context, int) (bool, error)) error {
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i, g := range guards {
		if noticed[i] {
			continue
		}
		group.Go(func() (err error) {
			if noticed[i], err = notices(ctx, g.number); err != nil {
				return fmt.Errorf("without %s: %w", g.name(), err)
			}
			return nil
		})
	}
	return group.Wait()
}
