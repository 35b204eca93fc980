package observe

import (
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

const (
	// longestGap is the longest that the operator may look away and still take an outage to be unbroken.
	// It is three times the slowest poll of a cluster that waits.
	longestGap = 15 * time.Second
	// clockSlack is how far the clock may drift from the uptime between two looks without having jumped.
	clockSlack = time.Second
)

// vigil keeps a cluster's model.Watch.
type vigil struct {
	watch model.Watch
	// at and uptime are when the last look ended.
	at     time.Time
	uptime time.Duration
}

// looked takes in a look between two uptimes, which ended at now, and returns the watch to decide by.
func (v *vigil) looked(now time.Time, began, ended time.Duration) model.Watch {
	// Without its monotonic reading, a time says what the clock shows.
	now = now.Round(0)
	if v.at.IsZero() || began-v.uptime > longestGap || (now.Sub(v.at)-(ended-v.uptime)).Abs() > clockSlack {
		v.watch = model.Watch{Began: now}
	}
	v.at, v.uptime = now, ended
	return v.watch
}

// Keep notes the first-seen timers that a pass ended with. The others start over.
func (m *Memo) Keep(since map[string]time.Time) { m.vigil.watch.Since = since }
