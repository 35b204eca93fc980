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
	runs := sim.Names()
	for seed := range seeds {
		runs = append(runs, fmt.Sprintf("seed:%d", seed+1))
	}
	runsOf, err := b.survey(ctx, runs)
	if err != nil {
		return err
	}

	noticed := make([]bool, len(guards))
	group, ctx := errgroup.WithContext(ctx)
	group.SetLimit(runtime.NumCPU())
	for i, g := range guards {
		group.Go(func() (err error) {
			if noticed[i], err = b.notices(ctx, g.number, runsOf[g.number]); err != nil {
				return fmt.Errorf("without %s: %w", g.name(), err)
			}
			return nil
		})
	}
	if err := group.Wait(); err != nil {
		return err
	}
	return judge(os.Stdout, guards, noticed, excused())
}
