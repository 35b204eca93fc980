package memory

import (
	"fmt"
	"iter"
	"runtime/debug"
	"time"
)

// thread stands for one goroutine of a pass: the pass's own, or a branch of a fan-out. It is a
// coroutine that gives way at each call, so anything in the world can move between two calls.
type thread struct {
	// wakeAt is when it goes on. It is never while it waits for its branches, and once it is done.
	wakeAt time.Duration
	// task is nil once it is done.
	task  func(int)
	index int

	parent *thread
	// branches counts those that have yet to end, and panicked is the first panic among them.
	branches int
	panicked error

	next  func() (struct{}, bool)
	stop  func()
	yield func(struct{}) bool
}

func newThread() *thread {
	t := &thread{}
	t.next, t.stop = iter.Pull(func(yield func(struct{}) bool) {
		t.yield = yield
		for ok := true; ok; ok = yield(struct{}{}) {
			t.runTask()
		}
	})
	return t
}

// runTask hands a branch's panic to its parent, as the real fan-out does.
func (t *thread) runTask() {
	defer func() {
		if t.task, t.wakeAt = nil, never; t.parent == nil {
			return
		}
		if cause := recover(); cause != nil && t.parent.panicked == nil {
			t.parent.panicked = fmt.Errorf("%v\n%s", cause, debug.Stack())
		}
	}()
	t.task(t.index)
}

func (t *thread) sleepUntil(at time.Duration) {
	t.wakeAt = at
	t.yield(struct{}{})
}
