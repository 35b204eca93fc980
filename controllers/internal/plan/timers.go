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

func (p *planner) stamp() metav1.MicroTime {
	return metav1.NewMicroTime(p.Now.Truncate(time.Microsecond))
}

// recall returns the timer with this key, whatever its subject, and keeps it for the next pass.
func (p *planner) recall(key string) v1alpha1.Timer {
	timer := model.FindTimer(p.Cluster, key)
	if timer == nil {
		return v1alpha1.Timer{Key: key}
	}
	kept := *timer
	// It was set by a clock that was ahead, and must not hold things up until ours gets there.
	if kept.Time.After(p.Now) {
		kept.Time = p.stamp()
	}
	p.kept = append(p.kept, kept)
	return kept
}

// attempts returns the attempts made so far at subject.
func (p *planner) attempts(key, subject string) v1alpha1.Timer {
	if timer := model.FindTimer(p.Cluster, key); timer == nil || timer.Subject != subject {
		return v1alpha1.Timer{Key: key, Subject: subject}
	}
	return p.recall(key)
}

// another is the timer after one more attempt.
func (p *planner) another(timer v1alpha1.Timer) v1alpha1.Timer {
	timer.Attempts++
	timer.Time = p.stamp()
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
	timer := p.attempts(key, subject)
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
func (p *planner) within(key string, span time.Duration) bool {
	timer := model.FindTimer(p.Cluster, key)
	if timer == nil || timer.Attempts == 0 || p.reached(later(timer.Time.Time, p.Watch.Began).Add(span)) {
		return false
	}
	p.recall(key)
	return true
}

// reached reports whether the deadline has come, and otherwise asks to be woken for it.
func (p *planner) reached(deadline time.Time) bool {
	if !p.Now.Before(deadline) {
		return true
	}
	if wake := &p.decision.Wake; wake.IsZero() || deadline.Before(*wake) {
		*wake = deadline
	}
	return false
}

// merged returns the timers sorted by key. Of several with one key the last stays.
func merged(timers []v1alpha1.Timer, newer ...v1alpha1.Timer) []v1alpha1.Timer {
	all := slices.Concat(timers, newer)
	slices.Reverse(all)
	slices.SortStableFunc(all, func(a, b v1alpha1.Timer) int { return strings.Compare(a.Key, b.Key) })
	return slices.CompactFunc(all, func(a, b v1alpha1.Timer) bool { return a.Key == b.Key })
}

// Failed returns the decision as it stands once its action has failed.
func (d Decision) Failed(cause string) Decision {
	timers := slices.Clone(d.Step.attempts)
	if len(timers) == 0 {
		timers = append(timers, d.Step.failure)
	}
	for i := range timers {
		timers[i].Error = cause
	}
	d.Timers = merged(d.Timers, timers...)
	d.Step, d.Wait = Step{}, Step{Rule: d.Step.Rule, Reason: cause, Blocked: true}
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
