// Command mutants shows that the simulator finds bugs. It builds one simulator in which any patch can be
// switched on. With a patch of hack/mutants/patches, the search must break the invariant that the patch
// names. With one of hack/mutants/reverts, the regression scenario of the same name must.
// Run it from the repository's root, with the names of patches to try only those.
package main

import (
	"context"
	"errors"
	"fmt"
	"os"
	"os/signal"
	"slices"
)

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
	planted, plantedErr := readMutants(".", plantedFolder)
	reverts, revertsErr := readMutants(".", revertFolder)
	if err := errors.Join(plantedErr, revertsErr); err != nil {
		return err
	}
	mutants := slices.Concat(planted, reverts)
	for _, name := range only {
		if !slices.ContainsFunc(mutants, func(m mutant) bool { return m.name == name }) {
			return fmt.Errorf("there is no patch %s in %s or %s", name, plantedFolder, revertFolder)
		}
	}
	scratch, err := os.MkdirTemp("", "mutants")
	if err != nil {
		return err
	}
	defer func() { _ = os.RemoveAll(scratch) }()
	clean, err := build(ctx, ".", scratch, mutants)
	if err != nil {
		return err
	}

	var survivors error
	for i, m := range mutants {
		if len(only) > 0 && !slices.Contains(only, m.name) {
			continue
		}
		catch := m.hunt
		if i >= len(planted) {
			catch = m.relapse
		}
		seed, err := catch(ctx, clean)
		if ctx.Err() != nil {
			return ctx.Err()
		}
		if err != nil {
			survivors = errors.Join(survivors, fmt.Errorf("%s: %w", m.name, err))
			fmt.Printf("%-38s SURVIVED\n", m.name)
		} else {
			fmt.Printf("%-38s seed %-5d breaks %s\n", m.name, seed, m.breaks)
		}
	}
	return survivors
}
