package main

import (
	"bytes"
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"os"
	"os/exec"
	"path/filepath"
	"runtime"
	"strconv"
	"time"

	"golang.org/x/sync/errgroup"

	"github.com/valkeyoperator/valkey-operator/hack/guards/toggle"
)

// patience is many times what the runs of one guard take. Past it, the planner is taken to loop.
const patience = 2 * time.Minute

// bench is the instrumented builds of the simulator and of the planner's tests.
type bench struct{ trial, tests string }

func build(ctx context.Context, overlay, scratch string) (bench, error) {
	b := bench{filepath.Join(scratch, "trial"), filepath.Join(scratch, "tests")}
	for _, args := range [][]string{
		{"build", "-overlay", overlay, "-o", b.trial, "./hack/guards/trial"},
		{"test", "-overlay", overlay, "-vet=off", "-c", "-o", b.tests, "./" + planner},
	} {
		if output, err := exec.CommandContext(ctx, "go", args...).CombinedOutput(); err != nil {
			return b, fmt.Errorf("go %s: %w\n%s", args[0], err, output)
		}
	}
	if output, err := b.runTests(ctx, 0); err != nil {
		return b, fmt.Errorf("the planner's tests fail with every guard in place: %w\n%s", err, output)
	}
	return b, nil
}

func dropping(command *exec.Cmd, guard int) *exec.Cmd {
	command.Env = append(os.Environ(), toggle.Variable+"="+strconv.Itoa(guard), "GOMAXPROCS=1")
	return command
}

func (b bench) runTests(ctx context.Context, guard int) ([]byte, error) {
	command := dropping(exec.CommandContext(ctx, b.tests, "-test.failfast", "-rapid.nofailfile", "-rapid.shrinktime=1ms"), guard)
	command.Dir = planner
	return command.CombinedOutput()
}

// survey returns, for each of the guards, the runs in which some decision would be another without it.
func (b bench) survey(ctx context.Context, guards []int, runs []string) (map[int][]string, error) {
	wanted, err := json.Marshal(guards)
	if err != nil {
		return nil, err
	}
	parts := make([]map[string][]int, runtime.NumCPU())
	group, ctx := errgroup.WithContext(ctx)
	for part := range parts {
		group.Go(func() error {
			var share []string
			for i := part; i < len(runs); i += len(parts) {
				share = append(share, runs[i])
			}
			command := exec.CommandContext(ctx, b.trial, share...)
			command.Stdin, command.Stderr = bytes.NewReader(wanted), os.Stderr
			output, err := command.Output()
			if err != nil {
				return err
			}
			return json.Unmarshal(output, &parts[part])
		})
	}
	err = group.Wait()
	runsOf := map[int][]string{}
	for i, run := range runs {
		for _, guard := range parts[i%len(parts)][run] {
			runsOf[guard] = append(runsOf[guard], run)
		}
	}
	return runsOf, err
}

// mostRuns bounds the runs that are played again for one guard.
const mostRuns = 24

// testsNotice reports whether one of the planner's tests objects to the guard's absence.
func (b bench) testsNotice(ctx context.Context, guard int) (bool, error) {
	_, err := b.runTests(ctx, guard)
	if _, exited := errors.AsType[*exec.ExitError](err); exited {
		return true, ctx.Err()
	}
	return false, err
}

// runsNotice reports whether one of the runs does.
func (b bench) runsNotice(parent context.Context, guard int, runs []string) (bool, error) {
	if len(runs) == 0 {
		return false, nil
	}
	ctx, cancel := context.WithTimeout(parent, patience)
	defer cancel()
	output, err := dropping(exec.CommandContext(ctx, b.trial, runs[:min(len(runs), mostRuns)]...), guard).Output()
	if failed, exited := errors.AsType[*exec.ExitError](err); exited && ctx.Err() == nil {
		return false, fmt.Errorf("%w\n%s", err, failed.Stderr)
	}
	return len(output) > 0 || ctx.Err() != nil, parent.Err()
}
