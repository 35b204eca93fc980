// Command trial plays scenarios and seeds for hack/guards, which builds it with an instrumented planner.
//
// With a guard dropped, it prints the first run that notices. Without, it reads a list of guards,
// and prints each run with those that matter in it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io/fs"
	"maps"
	"os"
	"path/filepath"
	"slices"

	"github.com/valkeyoperator/valkey-operator/hack/guards/toggle"
	"github.com/valkeyoperator/valkey-operator/sim"
)

func main() {
	do := survey
	if os.Getenv(toggle.Variable) != "" {
		do = try
	}
	if err := do(os.Args[1:]); err != nil {
		fmt.Fprintln(os.Stderr, err)
		os.Exit(1)
	}
}

func survey(runs []string) error {
	if err := json.NewDecoder(os.Stdin).Decode(&toggle.Wanted); err != nil {
		return err
	}
	matter := map[string][]int{}
	for _, run := range runs {
		toggle.Matter = map[int]bool{}
		if noticed, err := objects(run); err != nil || noticed {
			return errors.Join(err, fmt.Errorf("%s does not pass with every guard in place", run))
		}
		matter[run] = slices.Sorted(maps.Keys(toggle.Matter))
	}
	return json.NewEncoder(os.Stdout).Encode(matter)
}

func try(runs []string) error {
	for _, run := range runs {
		noticed, err := objects(run)
		if noticed {
			fmt.Print(run)
		}
		if noticed || err != nil {
			return err
		}
	}
	return nil
}

// objects reports whether the run fails, or differs from its transcript if it has one.
func objects(run string) (bool, error) {
	scenario, err := sim.Load(run)
	if err != nil {
		return false, err
	}
	result, err := sim.Run(context.Background(), scenario, sim.Options{})
	if err != nil {
		return false, err
	}
	golden, err := os.ReadFile(filepath.Join("scenarios", "transcripts", run+".txt"))
	if errors.Is(err, fs.ErrNotExist) {
		return result.Failure != nil, nil
	}
	return err == nil && result.Transcript() != string(golden), err
}
