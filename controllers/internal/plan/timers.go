package plan

import (
	"hash/fnv"
	"slices"
	"strconv"
	"strings"
	"time"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// backoff is a wait that doubles with each attempt.
type backoff struct{ first, most time.Duration }

func (b backoff) after(attempts int32) time.Duration {
	if attempts <= 0 {
		return 0
	}
	return min(b.first<<min(attempts-1, 16), b.most)
}

func (f *facts) stamp() metav1.MicroTime {
	return metav1.NewMicroTime(f.Now.Truncate(time.Microsecond))
}

// record returns the timer with this key, whatever its subject.
func (f *facts) record(key string) v1alpha1.Timer {
	timer := model.FindTimer(f.Cluster, key)
	if timer == nil {
		return v1alpha1.Timer{Key: key}
	}
	found := *timer
	// It was set by a clock that was ahead, and must not hold things up until ours gets there.
	if found.Time.After(f.Now) {
		found.Time = f.stamp()
	}
	return found
}

// keep carries the timer with this key over to the next pass, and returns it.
func (p *planner) keep(key string) v1alpha1.Timer {
	timer := p.record(key)
	if !timer.Time.IsZero() {
		p.kept = append(p.kept, timer)
	}
	return timer
}

// resume is keep for a timer that starts over when its subject changes.
func (p *planner) resume(key, subject string) v1alpha1.Timer {
	if timer := model.FindTimer(p.Cluster, key); timer == nil || timer.Subject != subject {
		return v1alpha1.Timer{Key: key, Subject: subject}
	}
	return p.keep(key)
}

// another is the timer after one more attempt.
func (f *facts) another(timer v1alpha1.Timer) v1alpha1.Timer {
	timer.Attempts++
	timer.Time = f.stamp()
	return timer
}

// due reports whether it is time for another attempt.
func (p *planner) due(timer v1alpha1.Timer, wait backoff) bool {
	return timer.Attempts == 0 || p.reached(timer.Time.Add(wait.after(timer.Attempts)))
}

// lasted reports whether every pass for the given time has asked about this key and subject.
func (p *planner) lasted(key, subject string, patience time.Duration) bool {
	return p.reached(p.firstSeen(key, subject).Add(patience))
}

// firstSeen is from when every pass has asked about this key and subject, both by status and by
// this operator's own watch. Status alone says nothing of the time when no operator looked.
func (p *planner) firstSeen(key, subject string) time.Time {
	timer := p.resume(key, subject)
	if timer.Time.IsZero() {
		timer.Time = p.stamp()
		p.kept = append(p.kept, timer)
	}
	since, watched := p.Watch.Since[key]
	if !watched {
		since = p.stamp().Time
	}
	if p.decision.Watched == nil {
		p.decision.Watched = map[string]time.Time{}
	}
	p.decision.Watched[key] = since
	return later(since, timer.Time.Time)
}

func later(a, b time.Time) time.Time {
	if a.After(b) {
		return a
	}
	return b
}

// within reports whether the last attempt with this key may have been made less than span ago.
func (f *facts) within(key string, span time.Duration) bool {
	return f.record(key).Attempts > 0 && f.Now.Before(f.endOf(key, span))
}

func (f *facts) endOf(key string, span time.Duration) time.Time {
	return later(f.record(key).Time.Time, f.Watch.Began).Add(span)
}

// reached reports whether the deadline has come, and otherwise asks to be woken for it.
func (p *planner) reached(deadline time.Time) bool {
	if p.Now.Before(deadline) {
		p.wakeAt(deadline)
		return false
	}
	return true
}

func (p *planner) wakeAt(deadline time.Time) {
	if wake := &p.decision.Wake; wake.IsZero() || deadline.Before(*wake) {
		*wake = deadline
	}
}

// merged returns the timers sorted by key. Of several with one key the last stays.
func merged(timers []v1alpha1.Timer, newer ...v1alpha1.Timer) []v1alpha1.Timer {
	all := slices.Concat(timers, newer)
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b v1alpha1.Timer) int { return strings.Compare(a.Key, b.Key) })
	return slices.CompactFunc(all, func(a, b v1alpha1.Timer) bool { return a.Key == b.Key })
}

// Failure is how an action failed.
type Failure struct {
	Text   string
	Cause  v1alpha1.FailureCause
	Object string
}

// Failed returns the decision as it stands once its action has failed.
func (d Decision) Failed(failure Failure) Decision {
	timers := slices.Clone(d.Step.attempts)
	if len(timers) == 0 {
		timers = append(timers, d.Step.failure)
	}
	for i := range timers {
		timers[i].Error, timers[i].Cause, timers[i].Object = failure.Text, failure.Cause, failure.Object
	}
	d.Timers = merged(d.Timers, timers...)
	d.Step, d.Wait = Step{}, Step{Rule: d.Step.Rule, Reason: failure.Text, Blocked: true}
	return d
}

// FailedBefore reports whether the last attempt at the action failed for the same cause.
func (s *Step) FailedBefore(cause string) bool {
	return s.failure.Error == cause || len(s.attempts) > 0 && s.attempts[0].Error == cause
}

func shardKey(name string, shard int) string { return name + "/" + strconv.Itoa(shard) }

func fingerprint(parts ...string) string {
	hash := fnv.New32a()
	for _, part := range parts {
		_, _ = hash.Write([]byte(part))
	}
	return strconv.FormatUint(uint64(hash.Sum32()), 16)
}
