package runner

import (
	"cmp"
	"fmt"
	"time"

	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// configure fills in a fault that has no victims.
func configure(step *scenario.Step, c *cluster, fault *lastingFault) {
	switch fault.Kind {
	case world.SlowSync:
		fault.Delay, fault.words = time.Duration(step.SlowSync), "each full sync takes "+step.SlowSync.String()+" longer"
	case world.FailMigrations:
		fault.words = "slot migrations fail"
	case world.StallMigrations:
		fault.words = "slot migrations make no progress"
	case world.Quota:
		fault.Name, fault.Count = c.Key.Namespace, *step.Quota
		fault.words = fmt.Sprintf("%d pods in namespace %s", fault.Count, fault.Name)
	case world.SlowPull:
		fault.Name, fault.Delay = step.SlowPull.Image, time.Duration(step.SlowPull.Takes)
		fault.words = cmp.Or(fault.Name, "every image") + " takes " + step.SlowPull.Takes.String() + " to pull"
	case world.FailPull:
		if step.FailPull != scenario.Everything {
			fault.Name = step.FailPull
		}
		fault.words = cmp.Or(fault.Name, "every image") + " fails to pull"
	case world.ReuseIPs:
		fault.words = "each new pod gets the address that was freed last"
	case world.Sidecar:
		fault.words = "a mesh injects a container into new pods"
	case world.Overwrites:
		fault.Bytes, fault.words = int64(step.Overwrites), step.Overwrites.String()+" a second on each primary"
	case world.HyperLogLog:
		fault.words = "clients run PFCOUNT"
	case world.ClockSkew:
		fault.Delay, fault.words = time.Duration(step.ClockSkew), "the Nodes' clocks are off by "+step.ClockSkew.String()
	case world.ClockJump:
		fault.Delay, fault.words = time.Duration(step.ClockJump), "the operator's clock is off by "+step.ClockJump.String()
	case world.LimitRange:
		fault.Bytes, fault.words = int64(step.LimitRange), "containers with no memory limit get "+step.LimitRange.String()
	case world.MutatingPolicy:
		fault.words = "a policy changes what the operator writes"
	case world.NoResize:
		fault.words = "the API server cannot resize pods"
	case world.OperatorDown:
		fault.words = "the operator is stopped"
	case world.OperatorRestart:
		if fault.Count, fault.words = step.RestartOperator.BeforeWrite, "now"; fault.Count > 0 {
			fault.words = fmt.Sprintf("before write %d from now", fault.Count)
		}
	case world.SecondOperator:
		fault.words = "two operators run at once"
	case world.StaleCache:
		fault.Delay, fault.words = time.Duration(step.StaleCache), "the operator's cache lags by up to "+step.StaleCache.String()
	case world.APIErrors:
		fault.Percent, fault.words = step.APIErrors, fmt.Sprintf("%d%% of the operator's requests fail", step.APIErrors)
	case world.LostReplies:
		fault.Percent, fault.words = step.LostReplies, fmt.Sprintf("%d%% of the operator's writes take effect and time out", step.LostReplies)
	}
}
