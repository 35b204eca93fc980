package main

import (
	_ "embed"
	"errors"
	"fmt"
	"io"
	"slices"
	"strings"
)

// leastNoticed is the percentage of all guards that must be noticed.
const leastNoticed = 80

// The rules that promote, abandon or delete. Each of their guards must be noticed, or excused.
var (
	graveFiles     = []string{"promote.go", "witnesses.go", "rescue.go", "rivals.go", "orphans.go", "dispute.go", "departures.go", "reliance.go", "discard.go", "shutout.go", "strays.go"}
	graveFunctions = []string{"shed", "spare", "removeShards"}
)

func (g guard) grave() bool {
	return slices.Contains(graveFiles, g.file) || slices.Contains(graveFunctions, g.function)
}

//go:embed excused.txt
var excusedText string

// excused lists the names in excused.txt. The lines that start with # give the reasons.
func excused() []string {
	return slices.DeleteFunc(strings.Split(excusedText, "\n"), func(line string) bool { return line == "" || line[0] == '#' })
}

// judge lists the guards that nothing noticed, and fails if they are too many.
func judge(out io.Writer, guards []guard, noticed []bool, excused []string) error {
	var count, grave, graveNoticed, unexcused int
	for i, g := range guards {
		if g.grave() {
			grave++
		}
		mark := ""
		switch {
		case noticed[i] && g.grave():
			graveNoticed++
			fallthrough
		case noticed[i]:
			count++
			continue
		case slices.Contains(excused, g.name()):
			mark = "excused"
		case g.grave():
			mark, unexcused = "GRAVE", unexcused+1
		}
		_, _ = fmt.Fprintf(out, "%-7s %s:%d %s\n", mark, g.file, g.line, g.name())
	}
	share := 100 * count / max(len(guards), 1)
	_, _ = fmt.Fprintf(out, "%d of %d guards are noticed (%d%%), and %d of the %d in the rules that promote, abandon or delete\n",
		count, len(guards), share, graveNoticed, grave)
	var err error
	if share < leastNoticed {
		err = fmt.Errorf("fewer than %d%% are noticed", leastNoticed)
	}
	if unexcused > 0 {
		err = errors.Join(err, fmt.Errorf("%d grave ones are neither noticed nor in excused.txt", unexcused))
	}
	return err
}
