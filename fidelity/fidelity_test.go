package fidelity

import (
	"fmt"
	"maps"
	"os"
	"slices"
	"strconv"
	"strings"
	"sync"
	"testing"
)

const (
	shortSeeds, shortSteps = 4, 4
	longSteps              = 12
	// atOnce may exceed the number of cores, since a sequence mostly waits.
	atOnce = 12
)

func TestTheFakeBehavesLikeValkey(t *testing.T) {
	seeds, steps := shortSeeds, shortSteps
	if os.Getenv("FIDELITY_SEEDS") != "" {
		seeds, steps = setting(t, "FIDELITY_SEEDS", 0), longSteps
	}
	from, steps := setting(t, "FIDELITY_FROM", 1), setting(t, "FIDELITY_STEPS", steps)

	var running sync.WaitGroup
	tally := tally{counts: map[string]int{}}
	turns := make(chan struct{}, atOnce)
	for seed := from; seed < from+seeds; seed++ {
		turns <- struct{}{}
		running.Go(func() {
			defer func() { <-turns }()
			t.Run(fmt.Sprint("seed ", seed), func(t *testing.T) { check(t, uint64(seed), steps, &tally) })
		})
	}
	running.Wait()
	t.Log(tally.String())
}

// check plays a sequence that differs once more. Real servers race each other, so a
// difference counts only if the replay shows one too.
func check(t *testing.T, seed uint64, steps int, tally *tally) {
	first := play(t, seed, steps, tally)
	if first == nil {
		return
	}
	if again := play(t, seed, steps, tally); again != nil {
		t.Errorf("FIDELITY_FROM=%d FIDELITY_SEEDS=1 FIDELITY_STEPS=%d\n%v", seed, steps, again)
	} else {
		tally.add("(differed only once)")
		t.Logf("the replay did not differ, but the first run did:\n%v", first)
	}
}

func setting(t *testing.T, name string, otherwise int) int {
	text := os.Getenv(name)
	if text == "" {
		return otherwise
	}
	n, err := strconv.Atoi(text)
	if err != nil || n < 1 {
		t.Fatalf("%s is %q, not a positive number", name, text)
	}
	return n
}

// tally counts the steps that were compared, by kind.
type tally struct {
	mu     sync.Mutex
	counts map[string]int
}

func (t *tally) add(kind string) {
	t.mu.Lock()
	defer t.mu.Unlock()
	t.counts[kind]++
}

func (t *tally) String() string {
	var text strings.Builder
	for _, kind := range slices.Sorted(maps.Keys(t.counts)) {
		fmt.Fprintf(&text, "\n%6d %s", t.counts[kind], kind)
	}
	return "steps compared:" + text.String()
}
