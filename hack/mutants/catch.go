package main

import (
	"context"
	"errors"
	"fmt"
	"slices"
	"strconv"
)

const (
	// seeds is how many the search gets to find a planted bug.
	seeds = 500
	// regressionSeeds is how many a regression gets, from its own on. Any change of timing may cost a race its seed.
	regressionSeeds = 20
)

// hunt returns the first seed that fails with the patch, and passes without.
func (m mutant) hunt(ctx context.Context, clean simulator) (uint64, error) {
	planted := clean.with(m)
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

// relapse returns the first seed with which a regression scenario fails without its fix, and passes with it.
func (m mutant) relapse(ctx context.Context, clean simulator) (uint64, error) {
	var others []string
	args := []string{"run", "regressions/" + m.name}
	for range regressionSeeds {
		r, err := clean.with(m).call(ctx, args...)
		if err != nil {
			return 0, err
		}
		if r.Failure.Name == m.breaks {
			if fixed, err := clean.call(ctx, args...); err != nil || fixed.Failure.Name != "" {
				return 0, errors.Join(err, fmt.Errorf("seed %d does not pass with the fix: %s", r.Seed, fixed.Failure.Name))
			}
			return r.Seed, nil
		}
		if r.Failure.Name != "" && !slices.Contains(others, r.Failure.Name) {
			others = append(others, r.Failure.Name)
		}
		args = append(args[:2], "--seed", strconv.FormatUint(r.Seed+1, 10))
	}
	return 0, fmt.Errorf("without its fix, %d seeds of the scenario did not break %s; they broke %v", regressionSeeds, m.breaks, others)
}
