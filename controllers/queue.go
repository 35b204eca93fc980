package controllers

import (
	"sync"
	"time"

	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

const (
	// routineTurns is how many passes that are not repairs may run at once.
	routineTurns = 16
	// longestTurn ends the turn of a pass that is still running: by then it is waiting, not working.
	longestTurn = 200 * time.Millisecond
)

// turnQueue makes routine passes take turns, and lets repairs go straight through. Priority alone
// only orders the start of passes: a repair would still share the CPU with every other worker,
// and so many at once can make healthy members miss their time-outs.
type turnQueue struct {
	priorityqueue.PriorityQueue[reconcile.Request]
	turns chan struct{}

	mu sync.Mutex
	// waiting holds what lets each pass that is waiting for a turn go without one.
	waiting map[reconcile.Request]chan struct{}
	// running holds what ends the turn of each pass that has one.
	running map[reconcile.Request]func()
}

func newTurnQueue(inner priorityqueue.PriorityQueue[reconcile.Request]) *turnQueue {
	return &turnQueue{
		PriorityQueue: inner, turns: make(chan struct{}, routineTurns),
		waiting: map[reconcile.Request]chan struct{}{}, running: map[reconcile.Request]func(){},
	}
}

func (q *turnQueue) GetWithPriority() (reconcile.Request, int, bool) {
	request, priority, shutdown := q.PriorityQueue.GetWithPriority()
	if !shutdown && priority < repairPriority {
		q.awaitTurn(request)
	}
	return request, priority, shutdown
}

func (q *turnQueue) awaitTurn(request reconcile.Request) {
	urgent := make(chan struct{})
	q.mu.Lock()
	q.waiting[request] = urgent
	q.mu.Unlock()

	var end func()
	select {
	case <-urgent:
	case q.turns <- struct{}{}:
		end = sync.OnceFunc(func() { <-q.turns })
		time.AfterFunc(longestTurn, end)
	}

	q.mu.Lock()
	defer q.mu.Unlock()
	delete(q.waiting, request)
	q.running[request] = end
}

func (q *turnQueue) AddWithOpts(options priorityqueue.AddOpts, requests ...reconcile.Request) {
	q.PriorityQueue.AddWithOpts(options, requests...)
	if options.Priority == nil || *options.Priority < repairPriority {
		return
	}
	q.mu.Lock()
	defer q.mu.Unlock()
	for _, request := range requests {
		if urgent := q.waiting[request]; urgent != nil {
			close(urgent)
			delete(q.waiting, request)
		}
	}
}

func (q *turnQueue) Done(request reconcile.Request) {
	q.mu.Lock()
	if end := q.running[request]; end != nil {
		end()
	}
	delete(q.running, request)
	q.mu.Unlock()
	q.PriorityQueue.Done(request)
}
