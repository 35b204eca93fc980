package report

import (
	"math"
	"slices"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
)

const (
	// A stretch of more than longestQuiet in which nothing changes is drawn as wide as foldedTo.
	// Otherwise a long wait would squeeze a failover into a pixel.
	longestQuiet = record.Seconds(15 * time.Second)
	foldedTo     = record.Seconds(3 * time.Second)

	mostTicks = 14
	// tickRoom is the width that a tick's label needs.
	tickRoom percent = 4.5
)

// percent is a place or a width, as a share of the chart's width.
type percent float64

// box is a stretch of the chart.
type box struct{ Left, Width percent }

// scale maps the run's time onto the chart.
type scale struct {
	end   record.Seconds
	folds []record.Interval
	// length is what is left of end once the folds are made.
	length record.Seconds
}

func scaleOf(result *record.Result) scale {
	s := scale{end: max(result.Verdict.Duration, record.Seconds(time.Second))}
	moments := []record.Seconds{0, s.end}
	var stalls []record.Interval
	for _, entry := range result.Timeline {
		moments = append(moments, entry.At)
	}
	for _, history := range result.Clusters {
		for _, member := range history.Members {
			for _, span := range member.Spans {
				moments = append(moments, span.From, span.To)
			}
		}
		for _, point := range history.Coverage {
			moments = append(moments, point.At)
		}
		for _, stall := range history.Stalls {
			moments, stalls = append(moments, stall.From, stall.To), append(stalls, stall)
		}
	}
	slices.Sort(moments)
	for i, to := range moments[1:] {
		from := moments[i]
		// A stall is never made to look shorter than it was.
		within := func(stall record.Interval) bool { return stall.From <= from && to <= stall.To }
		if to-from > longestQuiet && !slices.ContainsFunc(stalls, within) {
			s.folds = append(s.folds, record.Interval{From: from, To: to})
		}
	}
	s.length = s.folded(s.end)
	return s
}

func (s scale) folded(at record.Seconds) record.Seconds {
	drawn := at
	for _, fold := range s.folds {
		if passed := min(at, fold.To) - fold.From; passed > 0 {
			drawn -= passed - record.Seconds(float64(foldedTo)*float64(passed)/float64(fold.To-fold.From))
		}
	}
	return drawn
}

func (s scale) place(at record.Seconds) percent {
	return rounded(100 * float64(s.folded(min(at, s.end))) / float64(s.length))
}

func (s scale) box(interval record.Interval) box {
	left := s.place(interval.From)
	return box{left, rounded(float64(s.place(interval.To) - left))}
}

func rounded(share float64) percent { return percent(math.Round(share*1000) / 1000) }

type axis struct {
	Ticks []tick
	Folds []fold
}

type tick struct {
	Left  percent
	Label string
}

type fold struct {
	box
	Length string
}

func (s scale) axis() (a axis) {
	for _, interval := range s.folds {
		a.Folds = append(a.Folds, fold{s.box(interval), clock(interval.To - interval.From)})
	}
	step := s.tickStep()
	for at := record.Seconds(0); at <= s.end; at += step {
		left := s.place(at)
		inFold := slices.ContainsFunc(s.folds, func(fold record.Interval) bool { return fold.From < at && at < fold.To })
		crowded := len(a.Ticks) > 0 && left-a.Ticks[len(a.Ticks)-1].Left < tickRoom
		if !inFold && !crowded && left <= 100-tickRoom {
			a.Ticks = append(a.Ticks, tick{left, clock(at)})
		}
	}
	return a
}

func (s scale) tickStep() record.Seconds {
	for _, seconds := range []time.Duration{1, 2, 5, 10, 15, 30, 60, 120, 300, 600} {
		if step := record.Seconds(seconds * time.Second); s.length <= mostTicks*step {
			return step
		}
	}
	return record.Seconds(30 * time.Minute)
}

// clock writes a time to the second, as in 45s, 2m or 2m30s.
func clock(at record.Seconds) string {
	return strings.Replace(time.Duration(at).Round(time.Second).String(), "m0s", "m", 1)
}
