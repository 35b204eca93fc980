package runner

import (
	"context"

	"github.com/valkeyoperator/valkey-operator/internal/interrupt"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
)

// RunPromptly is Run that returns as soon as ctx ends. A plan for 1,000 members takes seconds and cannot
// be interrupted, so an exact world, which is all in memory, is left to wind down by itself. The others
// are waited for, since they have processes to stop.
func RunPromptly(ctx context.Context, s *scenario.Scenario, options Options) (*record.Result, error) {
	if !options.World.Exact {
		return Run(ctx, s, options)
	}
	return interrupt.Await(ctx, func() (*record.Result, error) { return Run(ctx, s, options) })
}
