// Command mutants shows that the search finds bugs. It plants each patch of hack/mutants/patches
// in a build of the simulator, and fails unless the search then breaks the invariant that the
// patch names. Run it from the repository's root, with the names of patches to try only those.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"path/filepath"
	"slices"
)

const seeds = 500

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt)
	err := run(ctx, os.Args[1:])
	stop()
	if err != nil {
		fmt.Fprintln(os.Stderr, "mutants:", err)
		os.Exit(1)
	}
}

func run(ctx context.Context, only []string) error {
	mutants, err := readMutants(".")
	if err != nil {
		return err
	}
	for _, name := range only {
		if !slices.ContainsFunc(mutants, func(m mutant) bool { return m.name == name }) {
			return fmt.Errorf("there is no patch %s in %s", name, patchFolder)
		}
	}
	scratch, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	clean, err := buildSimulator(ctx, ".", filepath.Join(scratch, "clean"))
	if err != nil {
		return err
	}

	var survivors error
	for _, m := range mutants {
		if len(only) > 0 && !slices.Contains(only, m.name) {
			continue
		}
		seed, err := m.hunt(ctx, clean, filepath.Join(scratch, m.name))
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			survivors = errors.Join(survivors, fmt.Errorf("%s: %w", m.name, err))
			fmt.Printf("%-32s SURVIVED\n", m.name)
		} else {
			fmt.Printf("%-32s seed %-4d breaks %s\n", m.name, seed, m.breaks)
		}
	}
	return survivors
}

// hunt returns the first seed that fails with the patch, and passes without.
func (m mutant) hunt(ctx context.Context, clean simulator, scratch string) (uint64, error) {
	planted, err := m.build(ctx, ".", scratch)
	if err != nil {
		return 0, err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	var others []string
	for from := uint64(1); from <= seeds; {
		failures, err := planted.explore(ctx, from, seeds+1-from)
		if err != nil || len(failures) == 0 {
			return 0, errors.Join(err, fmt.Errorf("%d seeds did not break %s; they broke %v", seeds, m.breaks, others))
		}
		for _, failure := range failures {
			from = failure.Seed + 1
			if failure.Name == m.breaks {
				if broken, err := clean.play(ctx, fmt.Sprintf("seed:%d", failure.Seed)); err != nil || broken != "" {
					return 0, errors.Join(err, fmt.Errorf("seed %d does not pass without the patch: %s", failure.Seed, broken))
				}
				return failure.Seed, nil
			}
			if !slices.Contains(others, failure.Name) {
				others = append(others, failure.Name)
			}
		}
	}
	return 0, fmt.Errorf("%d seeds did not break %s; they broke %v", seeds, m.breaks, others)
}
