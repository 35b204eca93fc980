// Command valkey-sim plays scenarios against the operator, and searches for ones that break it.
package main

import (
	"context"
	"encoding/json"
	"errors"
	"fmt"
	"io"
	"os"
	"os/signal"
	"syscall"
	"text/tabwriter"

	"github.com/spf13/cobra"

	"github.com/valkeyoperator/valkey-operator/internal/interrupt"
	"github.com/valkeyoperator/valkey-operator/internal/version"
	"github.com/valkeyoperator/valkey-operator/sim"
)

// Exit codes.
const (
	exitFailed      = 1
	exitBadInput    = 2
	exitBroken      = 3
	exitInterrupted = 130
)

// errFailed is a run or a search that failed, and has said so.
var errFailed = errors.New("failed")

// brokenError is a world that could not be had, or an output that could not be written.
type brokenError struct{ error }

func broken(err error) error {
	if _, badFile := errors.AsType[*sim.FileError](err); err == nil || badFile {
		return err
	}
	return brokenError{err}
}

func main() {
	ctx, stop := signal.NotifyContext(context.Background(), os.Interrupt, syscall.SIGTERM, syscall.SIGHUP)
	code := execute(ctx, os.Args[1:], os.Stdout, os.Stderr)
	stop()
	os.Exit(code)
}

func execute(ctx context.Context, args []string, stdout, stderr io.Writer) int {
	root := &cobra.Command{
		Use: "valkey-sim", Short: "Rehearse changes and failures against the Valkey operator",
		Version: version.String(), SilenceUsage: true, SilenceErrors: true,
	}
	root.AddCommand(runCommand(), listCommand(), exploreCommand(), upCommand(), schemaCommand())
	root.SetArgs(args)
	root.SetOut(stdout)
	root.SetErr(stderr)

	err := root.ExecuteContext(ctx)
	_, isBroken := errors.AsType[brokenError](err)
	switch {
	case err == nil:
		return 0
	case errors.Is(err, errFailed):
		return exitFailed
	case ctx.Err() != nil:
		root.PrintErrln("valkey-sim: interrupted")
		return exitInterrupted
	}
	if root.PrintErrln("valkey-sim:", err); isBroken {
		return exitBroken
	}
	return exitBadInput
}

func runCommand() *cobra.Command {
	var options sim.Options
	var world, report string
	var asJSON bool
	command := &cobra.Command{
		Use:   "run NAME_OR_FILE",
		Short: "Play a scenario, and print its timeline and verdict",
		Long:  "Play a scenario, and print its timeline and verdict. seed:N plays what explore draws from seed N.\nExit 0 on a pass, 1 on a failed expectation or invariant, 2 on a bad file, 3 if the world cannot run.",
		Args:  cobra.ExactArgs(1),
		RunE: func(command *cobra.Command, args []string) (err error) {
			if options.World, err = sim.ParseWorld(world); err != nil {
				return err
			}
			// The file may be a pipe that never ends.
			scenario, err := interrupt.Await(command.Context(), func() (*sim.Scenario, error) { return sim.Load(args[0]) })
			if err != nil {
				return err
			}
			if !asJSON {
				options.Transcript = command.OutOrStdout()
			}
			result, err := sim.Run(command.Context(), scenario, options)
			if err == nil && asJSON {
				err = printJSON(command, result)
			}
			if err == nil && report != "" {
				err = sim.WriteReport(report, result)
			}
			if err == nil && !result.Passed {
				return errFailed
			}
			return broken(err)
		},
	}
	flags := command.Flags()
	flags.StringVar(&world, "world", string(sim.Memory), "memory, envtest or process")
	flags.Uint64Var(&options.Seed, "seed", 0, "the seed (default: the scenario's, or 1)")
	flags.BoolVar(&asJSON, "json", false, "print the result as JSON")
	flags.BoolVarP(&options.Verbose, "verbose", "v", false, "show every wait, every write and every change of a member")
	flags.StringVar(&report, "report", "", "also write the run to this HTML `file`")
	return command
}

func listCommand() *cobra.Command {
	return &cobra.Command{
		Use: "list", Short: "Name the built-in scenarios", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			table := tabwriter.NewWriter(command.OutOrStdout(), 0, 0, 2, ' ', 0)
			for _, name := range sim.Names() {
				scenario, err := sim.Load(name)
				if err != nil {
					return err
				}
				if _, err := fmt.Fprintf(table, "%s\t%s\n", name, scenario.Description); err != nil {
					return broken(err)
				}
			}
			return broken(table.Flush())
		},
	}
}

func upCommand() *cobra.Command {
	var kubeconfig string
	command := &cobra.Command{
		Use: "up", Short: "Keep a real API server, the operator and real Valkey running, for your own kubectl", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			return broken(sim.Up(command.Context(), kubeconfig, command.OutOrStdout()))
		},
	}
	command.Flags().StringVar(&kubeconfig, "kubeconfig", "", "the new `file` to write the kubeconfig to (default: a temporary one)")
	return command
}

func schemaCommand() *cobra.Command {
	return &cobra.Command{
		Use: "schema", Short: "Print the JSON Schema of scenario files", Args: cobra.NoArgs,
		RunE: func(command *cobra.Command, _ []string) error {
			schema, err := sim.Schema()
			if err == nil {
				_, err = command.OutOrStdout().Write(schema)
			}
			return broken(err)
		},
	}
}

func printJSON[T any](command *cobra.Command, value T) error {
	encoder := json.NewEncoder(command.OutOrStdout())
	encoder.SetIndent("", "  ")
	encoder.SetEscapeHTML(false)
	return encoder.Encode(value)
}
