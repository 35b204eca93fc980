package runner

import (
	"context"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/memory"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// hooked is a memory world with something wrapped around each Advance.
type hooked struct {
	world.World
	around func(w world.World, advance func() error) error
}

func (h hooked) Advance(ctx context.Context, until time.Duration) error {
	return h.around(h.World, func() error { return h.World.Advance(ctx, until) })
}

func hook(exact bool, around func(w world.World, advance func() error) error) Options {
	kind := memory.Kind
	kind.Exact = exact
	kind.Start = func(ctx context.Context, config world.Config) (world.World, error) {
		w, err := memory.Kind.Start(ctx, config)
		return hooked{w, around}, err
	}
	return Options{World: kind}
}

func TestAnInterruptWaitsOnlyForAWorldThatHasProcessesToStop(t *testing.T) {
	s := parse(NewWithT(t), "wait: 1s")
	for _, exact := range []bool{true, false} {
		synctest.Test(t, func(t *testing.T) {
			g := NewWithT(t)
			ctx, cancel := context.WithCancel(t.Context())
			computed, returned := make(chan struct{}), make(chan error, 1)
			go func() {
				_, err := RunPromptly(ctx, s, hook(exact, func(_ world.World, advance func() error) error {
					cancel()
					<-computed
					return advance()
				}))
				returned <- err
			}()
			synctest.Wait()
			early := len(returned) == 1
			close(computed)
			g.Expect(early).To(Equal(exact))
			g.Expect(<-returned).To(MatchError(context.Canceled))
		})
	}
}

func TestTheMemoryWorldStandsStillOnceInterrupted(t *testing.T) {
	g := NewWithT(t)
	for last := 1; last <= 100; last += 9 {
		ctx, cancel := context.WithCancel(t.Context())
		advances, moved := 0, time.Duration(0)
		_, err := Run(ctx, parse(g, "wait: 1h"), hook(true, func(w world.World, advance func() error) error {
			if advances++; advances < last {
				return advance()
			}
			cancel()
			before := w.Now()
			err := advance()
			moved += w.Now() - before
			return err
		}))
		cancel()
		g.Expect(err).To(MatchError(context.Canceled))
		g.Expect(advances).To(Equal(last))
		g.Expect(moved).To(BeZero())
	}
}
