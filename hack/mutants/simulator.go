package main

import (
	"bytes"
	"context"
	"encoding/json"
	"fmt"
	"os"
	"os/exec"
	"strconv"
)

// simulator is a build of valkey-sim, and the name of the mutant that is switched on in it, if any.
type simulator struct{ program, mutant string }

func (s simulator) with(m mutant) simulator { return simulator{s.program, m.name} }

type failure struct {
	Seed uint64 `json:"seed"`
	Name string `json:"name"`
}

type report struct {
	Seed     uint64    `json:"seed"`
	Failures []failure `json:"failures"`
	Failure  failure   `json:"failure"`
}

// explore stops at the first failure, and returns those of the seeds that were running then.
func (s simulator) explore(ctx context.Context, from, seeds uint64) ([]failure, error) {
	r, err := s.call(ctx, "explore", "--shrink=false", "--from", strconv.FormatUint(from, 10), "--seeds", strconv.FormatUint(seeds, 10))
	return r.Failures, err
}

// play returns the name of what a scenario broke, or nothing if it passed.
func (s simulator) play(ctx context.Context, scenario string) (string, error) {
	r, err := s.call(ctx, "run", scenario)
	return r.Failure.Name, err
}

func (s simulator) call(ctx context.Context, args ...string) (report, error) {
	var r report
	var stderr bytes.Buffer
	command := exec.CommandContext(ctx, s.program, append(args, "--json")...)
	command.Env, command.Stderr = append(os.Environ(), switchVariable+"="+s.mutant), &stderr
	// Exit code 1 is a verdict, and comes with a report.
	output, err := command.Output()
	if err == nil || command.ProcessState.ExitCode() == 1 {
		err = json.Unmarshal(output, &r)
	}
	if err != nil {
		return r, fmt.Errorf("valkey-sim %s: %w\n%s", args[0], err, &stderr)
	}
	return r, nil
}
