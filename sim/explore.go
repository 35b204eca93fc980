package sim

import (
	"context"
	"fmt"
	"os"
	"path/filepath"

	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/search"
)

type (
	// Search bounds a search.
	Search = search.Options
	// Summary is the outcome of a search.
	Summary = search.Summary
)

// Explore runs the scenarios that seeds draw, in memory and on every core.
// If ctx ends, it sums up the seeds that had finished.
func Explore(ctx context.Context, bounds Search) (*Summary, error) {
	return search.Explore(ctx, bounds)
}

// Shrink writes a small scenario file into dir for the first seed that broke each invariant, and notes it in the summary.
func Shrink(ctx context.Context, summary *Summary, dir string) error {
	done := map[string]bool{}
	for i, failure := range summary.Failures {
		if done[failure.Name] {
			continue
		}
		done[failure.Name] = true
		small, err := search.Shrink(ctx, failure)
		if err != nil {
			return err
		}
		text, err := small.Marshal()
		if err != nil {
			return err
		}
		if err := os.MkdirAll(dir, 0o755); err != nil {
			return err
		}
		file := filepath.Join(dir, fmt.Sprintf("seed-%d%s", failure.Seed, extension))
		if err := os.WriteFile(file, text, 0o644); err != nil {
			return err
		}
		summary.Failures[i].File = file
	}
	return nil
}
