// Package sim runs the operator against simulated and real worlds, from scenario files
// or from a search, and judges each run by the invariants.
package sim

import (
	"context"
	"fmt"
	"io"

	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/report"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/runner"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/liveworld"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/memory"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

type (
	// Scenario is a scenario that has been read and checked.
	Scenario = scenario.Scenario
	// FileError is what is wrong with a scenario file, and where.
	FileError = scenario.Error
	// Result is the outcome of a run.
	Result = record.Result
	// Entry is one line of a run's timeline.
	Entry = record.Entry
)

// World names a place where scenarios play.
type World string

// The worlds, from the fastest to the most real.
const (
	// Memory has an in-process API server, fake Valkey and virtual time.
	Memory World = "memory"
	// Envtest has a real API server and fake Valkey.
	Envtest World = "envtest"
	// Process has a real API server and real Valkey.
	Process World = "process"
)

// ParseWorld returns the world of this name.
func ParseWorld(name string) (World, error) {
	_, err := World(name).kind()
	return World(name), err
}

func (w World) kind() (world.Kind, error) {
	switch w {
	case Memory, "":
		return memory.Kind, nil
	case Envtest:
		return liveworld.Envtest, nil
	case Process:
		return liveworld.Process, nil
	}
	return world.Kind{}, fmt.Errorf("unknown world %q; the worlds are %s, %s and %s", w, Memory, Envtest, Process)
}

// Options say where a scenario plays. The zero value plays it in memory, with its own seed.
type Options struct {
	World World
	// Seed overrides the scenario's, unless it is zero.
	Seed uint64
	// Verbose puts every wait, every write and every change of a member in the timeline.
	Verbose bool
	// Transcript gets the run as text: as it goes in the worlds that take real time, and else at its end.
	Transcript io.Writer
}

// Run plays a scenario. A run that fails is a Result, and a scenario that the world cannot play a *FileError.
// In memory it returns as soon as ctx ends.
func Run(ctx context.Context, s *Scenario, options Options) (*Result, error) {
	kind, err := options.World.kind()
	if err != nil {
		return nil, err
	}
	out := options.Transcript
	if out == nil {
		out = io.Discard
	}
	settings := runner.Options{World: kind, Seed: options.Seed, Verbose: options.Verbose}
	if !kind.Exact {
		heading, several := runner.Blank(s, settings).Heading(), len(s.Clusters()) > 1
		settings.OnEntry = func(entry Entry) {
			// A writer that fails here fails again below, where it is reported.
			_, _ = io.WriteString(out, heading+entry.Line(several))
			heading = ""
		}
	}
	result, err := runner.RunPromptly(ctx, s, settings)
	if err != nil {
		return nil, err
	}
	rest := result.Summary()
	if kind.Exact {
		rest = result.Transcript()
	}
	_, err = io.WriteString(out, rest)
	return result, err
}

// WriteReport writes a run as one self-contained HTML page.
func WriteReport(path string, result *Result) error { return report.WriteFile(path, result) }

// Up keeps a process world running until ctx ends. Once it is ready, it writes an administrator's
// kubeconfig to the given path, or to a temporary one, and tells out how to use it.
func Up(ctx context.Context, kubeconfig string, out io.Writer) error {
	return liveworld.Up(ctx, liveworld.UpOptions{Kubeconfig: kubeconfig, Out: out})
}

// Schema returns the JSON Schema of scenario files.
func Schema() ([]byte, error) { return scenario.Schema() }
