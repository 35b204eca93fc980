package controllers

import (
	"fmt"
	"sync"
	"testing"
	"testing/synctest"
	"time"

	. "github.com/onsi/gomega"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/controller/priorityqueue"
	"sigs.k8s.io/controller-runtime/pkg/reconcile"
)

func TestRoutinePassesTakeTurnsAndRepairsDoNot(t *testing.T) {
	synctest.Test(t, func(t *testing.T) {
		g := NewWithT(t)
		q := newTurnQueue(priorityqueue.New[reconcile.Request](""))
		defer q.ShutDown()
		var mu sync.Mutex
		var started []reconcile.Request
		request := func(i int) reconcile.Request {
			return reconcile.Request{NamespacedName: types.NamespacedName{Name: fmt.Sprint(i)}}
		}
		add := func(i, priority int) {
			q.AddWithOpts(priorityqueue.AddOpts{Priority: &priority}, request(i))
			synctest.Wait()
		}
		running := func() []reconcile.Request {
			synctest.Wait()
			mu.Lock()
			defer mu.Unlock()
			return started
		}
		for range workers {
			go func() {
				if got, _, shutdown := q.GetWithPriority(); !shutdown {
					mu.Lock()
					defer mu.Unlock()
					started = append(started, got)
				}
			}()
		}

		const routine = routineTurns + 5
		for i := range routine {
			add(i, routinePriority)
		}
		g.Expect(running()).To(HaveLen(routineTurns))

		add(routine, repairPriority)
		add(routine-1, repairPriority)
		g.Expect(running()[routineTurns:]).To(HaveExactElements(request(routine), request(routine-1)), "repairs, new or already waiting")

		q.Done(request(routine))
		g.Expect(running()).To(HaveLen(routineTurns+2), "a repair has no turn to hand on")
		q.Done(request(0))
		g.Expect(running()).To(HaveLen(routineTurns+3), "a routine pass has")

		time.Sleep(longestTurn)
		g.Expect(running()).To(HaveLen(routine+1), "passes that hang lose their turns")
		time.Sleep(longestTurn)
	})
}
