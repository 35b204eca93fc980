// Package toggle is what an instrumented planner calls. It serves one run at a time.
package toggle

import (
	"os"
	"reflect"
	"strconv"
)

// Variable names the guard that a process drops. Guards count from 1.
const Variable = "DROP_GUARD"

const mostGuards = 2048

// A loop that has lost its guard could take all of the machine's memory, so there is a bound on
// how often that guard is reached: in one decision, and in a test program that makes none.
const decisionFuel, testFuel = 20_000, 2_000_000

// set has a bit for each guard.
type set [mostGuards / 64]uint64

var (
	dropped, _ = strconv.Atoi(os.Getenv(Variable))
	fuel       = testFuel
	// bit holds the guards that have cut their expression short in the decision in hand.
	bit set
	// Matter collects, unless it is nil, the guards without which a decision would have been another.
	Matter map[int]bool
	// Wanted are the guards that Matter is collected for.
	Wanted []int
	// tried remembers those for each set of guards that bit, since most decisions are like an earlier one.
	tried = map[set][]int{}
)

// Dropped reports whether the guard is to be left out.
func Dropped(guard int) bool {
	if guard != dropped {
		return false
	}
	if fuel--; fuel < 0 {
		panic("without this guard a loop does not end")
	}
	return true
}

// Note returns the value of a guard, and notes it if that ends its expression.
func Note(guard int, value, ends bool) bool {
	if value == ends && Matter != nil {
		bit[guard/64] |= 1 << (guard % 64)
	}
	return value
}

// Decide returns what decide does. The planner is pure, so it can be asked again without each guard.
func Decide[D any](decide func() D) D {
	bit, fuel = set{}, decisionFuel
	decision := decide()
	if Matter == nil {
		return decision
	}
	bitten := bit
	matter, known := tried[bitten]
	for _, guard := range Wanted {
		if !known && bitten[guard/64]>>(guard%64)&1 == 1 && differsWithout(guard, decision, decide) {
			matter = append(matter, guard)
		}
	}
	tried[bitten] = matter
	for _, guard := range matter {
		Matter[guard] = true
	}
	return decision
}

func differsWithout[D any](guard int, decision D, decide func() D) (differs bool) {
	defer func() { dropped, differs = 0, recover() != nil || differs }()
	dropped, fuel = guard, decisionFuel
	return !reflect.DeepEqual(decision, decide())
}
