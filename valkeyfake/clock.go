package valkeyfake

import (
	"container/heap"
	"time"
)

// instant is the time since the network started.
type instant = time.Duration

const (
	// cronPeriod is how often a real server looks at its links and timers.
	cronPeriod = 100 * time.Millisecond
	// never is far enough off to outlast any run, and near enough not to overflow.
	never = 100 * 365 * 24 * time.Hour
)

// Now returns the virtual time.
func (w *Network) Now() time.Time {
	defer w.lock().unlock()
	return w.time()
}

// NextEvent returns when something next happens unprompted, or false if nothing will.
func (w *Network) NextEvent() (time.Time, bool) {
	defer w.lock().unlock()
	if t := w.nextTimer(); t != nil {
		return w.start.Add(t.at), true
	}
	return time.Time{}, false
}

// Advance runs every event up to and including to. The clock never goes back.
func (w *Network) Advance(to time.Time) {
	for until := to.Sub(w.start); w.step(until); {
	}
}

func (w *Network) step(until instant) bool {
	defer w.lock().unlock()
	t := w.nextTimer()
	if t == nil || t.at > until {
		w.now = max(w.now, until)
		return false
	}
	heap.Pop(&w.timers)
	w.now = t.at
	if t.owner != nil && t.owner.hung {
		t.owner.overdue = append(t.owner.overdue, t)
		return true
	}
	run := t.run
	t.run = nil
	run()
	return true
}

func (w *Network) time() time.Time { return w.start.Add(w.now) }

// between draws a duration from low to high.
func (w *Network) between(low, high time.Duration) time.Duration {
	return low + time.Duration(w.random.Int64N(int64(high-low)+1))
}

// latency draws the time that one message takes to be sent and handled.
func (w *Network) latency() time.Duration { return w.between(3*time.Millisecond, 12*time.Millisecond) }

// timer is an event to come. A nil timer is one that is not pending.
type timer struct {
	at    instant
	order uint64
	// owner is the process that the event happens in: it waits while that hangs, and
	// is dropped when that ends.
	owner *Node
	run   func()
}

func (t *timer) pending() bool {
	return t != nil && t.run != nil && (t.owner == nil || t.owner.running)
}

func (t *timer) stop() {
	if t != nil {
		t.run = nil
	}
}

// after schedules an event that belongs to no process.
func (w *Network) after(delay time.Duration, run func()) *timer {
	t := &timer{run: run}
	w.schedule(t, delay)
	return t
}

// after schedules an event in this process.
func (n *Node) after(delay time.Duration, run func()) *timer {
	t := n.net.after(delay, run)
	t.owner = n
	return t
}

func (w *Network) schedule(t *timer, delay time.Duration) {
	w.scheduled++
	t.at, t.order = w.now+max(delay, 0), w.scheduled
	heap.Push(&w.timers, t)
}

func (w *Network) nextTimer() *timer {
	for len(w.timers) > 0 {
		if w.timers[0].pending() {
			return w.timers[0]
		}
		heap.Pop(&w.timers)
	}
	return nil
}

// timerQueue is a heap, ordered by time and then by when a timer was set.
type timerQueue []*timer

func (q timerQueue) Len() int      { return len(q) }
func (q timerQueue) Swap(i, j int) { q[i], q[j] = q[j], q[i] }
func (q *timerQueue) Push(t any)   { *q = append(*q, t.(*timer)) }

func (q timerQueue) Less(i, j int) bool {
	return q[i].at < q[j].at || q[i].at == q[j].at && q[i].order < q[j].order
}

func (q *timerQueue) Pop() any {
	last := len(*q) - 1
	t := (*q)[last]
	(*q)[last] = nil
	*q = (*q)[:last]
	return t
}
