package liveworld

import (
	"context"
	"sync/atomic"
	"time"
)

const clockTick = 5 * time.Millisecond

// clock is real time plus the waiting that was skipped. It gains only while nobody is talking to the
// API server, and only when this process gets to run, so a slow machine does not make calls look slower still.
type clock struct {
	epoch time.Time
	// speed is how many times faster than real time it runs at best.
	speed   int
	skipped atomic.Int64
	// working counts the calls in flight, and worked says that one has ended since the last tick.
	working atomic.Int32
	worked  atomic.Bool
}

func (c *clock) elapsed() time.Duration {
	return time.Since(c.epoch) + time.Duration(c.skipped.Load())
}

// Now implements controllers.Clock.
func (c *clock) Now() time.Time { return c.epoch.Add(c.elapsed()).Round(0) }

// Wall implements controllers.Clock. The wait may end early on this clock, but not late.
func (c *clock) Wall(d time.Duration) time.Duration { return d / time.Duration(c.speed) }

// inRealTime keeps the clock from gaining while work runs.
func (c *clock) inRealTime(work func() error) error {
	c.working.Add(1)
	defer c.working.Add(-1)
	defer c.worked.Store(true)
	return work()
}

func (c *clock) run(ctx context.Context) {
	every(ctx, clockTick, func() {
		if !c.worked.Swap(false) && c.working.Load() == 0 {
			c.skipped.Add(int64(clockTick) * int64(c.speed-1))
		}
	})
}

func every(ctx context.Context, period time.Duration, do func()) {
	ticker := time.NewTicker(period)
	defer ticker.Stop()
	for {
		select {
		case <-ctx.Done():
			return
		case <-ticker.C:
			do()
		}
	}
}

// sleep returns early if ctx ends.
func sleep(ctx context.Context, d time.Duration) {
	select {
	case <-ctx.Done():
	case <-time.After(d):
	}
}
