package main

import (
	"errors"
	"fmt"
	"runtime/debug"
	"time"

	"github.com/spf13/cobra"

	"github.com/valkeyoperator/valkey-operator/sim"
)

const (
	defaultSeeds  = 1000
	progressEvery = 2 * time.Second
	// A search makes much garbage and keeps little, so it collects less often than Go's default.
	searchGCPercent = 800
)

func exploreCommand() *cobra.Command {
	var search sim.Search
	var dir string
	var asJSON, shrink bool
	command := &cobra.Command{
		Use:   "explore",
		Short: "Search random fleets, edits and faults for a broken invariant",
		Long:  "Search random fleets, edits and faults for a broken invariant.\nA failing seed is shrunk to a scenario file. Exit 0 if every seed passes, and 1 if one fails.",
		Args:  cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			flags := command.Flags()
			if search.Seeds < 1 || search.From < 1 || flags.Changed("for") && search.For <= 0 {
				return errors.New("--seeds, --from and --for must be more than zero")
			}
			if flags.Changed("for") && !flags.Changed("seeds") {
				search.Seeds = 0
			}
			debug.SetGCPercent(searchGCPercent)
			search.Progress = progress(command)
			summary, err := sim.Explore(command.Context(), search)
			if err != nil {
				return broken(err)
			}
			if shrink && len(summary.Failures) > 0 {
				command.PrintErrln("shrinking what failed")
				err = sim.Shrink(command.Context(), summary, dir)
			}
			var printErr error
			if asJSON {
				printErr = printJSON(command, summary)
			} else {
				_, printErr = fmt.Fprint(command.OutOrStdout(), summary)
			}
			if err = errors.Join(err, printErr, command.Context().Err()); err == nil && len(summary.Failures) > 0 {
				return errFailed
			}
			return broken(err)
		},
	}
	flags := command.Flags()
	flags.IntVar(&search.Seeds, "seeds", defaultSeeds, "how many seeds to run")
	flags.Uint64Var(&search.From, "from", 1, "the first seed")
	flags.DurationVar(&search.For, "for", 0, "stop after this long, in place of the default number of seeds")
	flags.BoolVar(&search.KeepGoing, "keep-going", false, "go on after a failure")
	flags.BoolVar(&shrink, "shrink", true, "shrink the first seed that broke each invariant")
	flags.StringVar(&dir, "out", ".", "the `folder` for shrunk scenarios")
	flags.BoolVar(&asJSON, "json", false, "print the summary as JSON")
	return command
}

func progress(command *cobra.Command) func(seeds, failures int) {
	began := time.Now()
	last := began
	return func(seeds, failures int) {
		if time.Since(last) >= progressEvery {
			last = time.Now()
			command.PrintErrf("%d seeds, %.1f a second, %d failed\n", seeds, float64(seeds)/time.Since(began).Seconds(), failures)
		}
	}
}
