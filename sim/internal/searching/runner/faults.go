package runner

import (
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/fault"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// storeRetry is the longest that the operator leaves a store alone after it has failed.
const storeRetry = 31 * time.Second

// requestRetry covers a request that is waiting for a lost reply, and the pause before its pass is tried again.
const requestRetry = 3 * time.Second

// longestCatchUp bounds the wait for a cache that has stopped lagging, which must end within the time to settle.
const longestCatchUp = 5 * time.Minute

// lastingFault is a fault that has begun.
type lastingFault struct {
	fault.Strike
	descriptor fault.Descriptor
	// cluster is nil for a fault that may strike any.
	cluster *cluster
	// endsAt is zero for one that lasts until it is healed.
	endsAt time.Duration
}

func (f lastingFault) silences() []string {
	if f.descriptor.Silences {
		return f.Hosts
	}
	return nil
}

func (r *run) disturb(f lastingFault) { r.excuse(f.cluster, f.Excuse, f.silences()) }

// excuse tells the checker of a disturbance in one cluster or, if that is nil, in all.
func (r *run) excuse(only *cluster, disturbance invariant.Disturbance, silenced []string) {
	for _, c := range r.clusters {
		if only == nil || c == only {
			r.checker.Disturb(c.Key, disturbance, silenced)
		}
	}
}

func (r *run) inject(step *scenario.Step, c *cluster) error {
	verb := step.Verb()
	descriptor, known := fault.Named(verb.Name)
	if !known {
		return fmt.Errorf("the fault %s has no descriptor", verb.Name)
	}
	r.serial++
	f := lastingFault{descriptor: descriptor}
	f.Fault, f.Excuse = world.Fault{Kind: verb.Fault, Serial: r.serial, Cluster: c.Key}, descriptor.Excuse
	if err := descriptor.Aim(step, r.picker(c), &f.Strike); err != nil {
		return err
	}
	if f.Pods != nil && f.Hosts == nil {
		f.cluster = c
	}
	words := f.Words
	if step.For != 0 {
		f.endsAt, words = r.world.Now()+time.Duration(step.For), words+", for "+step.For.String()
	}
	if verb.Lasts {
		r.lasting = append(r.lasting, f)
	}
	kind := record.Fault
	if descriptor.Planned {
		kind = record.Edit
		r.checker.Edited()
	}
	r.tell(kind, f.cluster, verb.Name, "%s", words)
	r.result.Faults[verb.Name]++
	r.stir()
	r.disturb(f)
	err := r.world.Inject(r.ctx, f.Fault)
	if _, refused := errors.AsType[admin.Refusal](err); refused || errors.Is(err, admin.ErrUnreachable) {
		return r.cannot("a server did not take the command: %v", err)
	}
	return err
}

func (r *run) heal(ends func(lastingFault) bool) error {
	for i := slices.IndexFunc(r.lasting, ends); i >= 0; i = slices.IndexFunc(r.lasting, ends) {
		f := r.lasting[i]
		r.lasting, f.End = slices.Delete(r.lasting, i, i+1), true
		r.tell(record.Fault, f.cluster, "heal", "%s", strings.TrimSuffix(f.descriptor.Name+": "+f.Words, ": "))
		r.stir()
		if f.Kind == world.StaleCache {
			r.freshAt = max(r.freshAt, r.world.Now()+min(f.Delay, longestCatchUp))
		}
		if f.Kind == world.LostReplies || f.Kind == world.APIErrors {
			r.retriedAt = r.world.Now() + requestRetry
		}
		if slices.Contains(world.StoreFaults, f.Kind) {
			r.freshAt = max(r.freshAt, r.world.Now()+storeRetry)
		}
		if err := r.world.Inject(r.ctx, f.Fault); err != nil {
			return err
		}
	}
	return nil
}
