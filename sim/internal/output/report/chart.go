package report

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"unicode/utf8"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
)

const (
	// Past roomyLanes members, lanes are drawn thin.
	roomyLanes = 24
	// A flag that finds no room in flagRows rows keeps its line and loses its label.
	flagRows    = 6
	flagLetters = 64
	// letterWidth is that of a flag's letter on the narrowest page, with some to spare.
	letterWidth percent = 0.78
	// wordRoom is the width that a bar needs to hold its own label.
	wordRoom percent = 9
)

// chart is one cluster over time.
type chart struct {
	Name  string
	Dense bool
	// Flags are the scenario's edits and faults, and FlagRows holds those that have a label.
	Flags    []flag
	FlagRows [][]flag
	Rules    []rule
	Coverage []level
	Stalls   []bar
	Shards   []shard
	Failure  *mark
}

// mark is a moment on the chart. It links to the timeline's entry of the index Entry.
type mark struct {
	Left  percent
	Entry int
	Kind  record.EntryKind
	Tip   string
}

type flag struct {
	mark
	box   box
	Label string
	// Flipped labels stand left of their moment, since they would run off the chart.
	Flipped bool
}

// rule holds what one of the operator's rules did.
type rule struct {
	Name  string
	Marks []mark
}

type bar struct {
	box
	Role       record.Role
	Label, Tip string
}

// level is a time during which one number of slots was served.
type level struct {
	box
	Height percent
	Tip    string
}

type shard struct {
	Index int
	Zones []zone
}

type zone struct {
	Name  string
	Lanes []lane
}

type lane struct {
	Name, Tip string
	Bars      []bar
	Marks     []mark
}

func chartOf(result *record.Result, history record.History, s scale) chart {
	c := chart{Name: history.Name, Dense: len(history.Members) > roomyLanes, Coverage: levelsOf(history.Coverage, s)}
	byMember := map[string][]mark{}
	for i, entry := range result.Timeline {
		if entry.Cluster != "" && entry.Cluster != history.Name {
			continue
		}
		m := mark{s.place(entry.At), i, entry.Kind, fmt.Sprintf("%s %s: %s", entry.At, entry.What, entry.Reason)}
		switch {
		// What is applied at the very start is the setting, not the story.
		case entry.Kind == record.Fault, entry.Kind == record.Edit && entry.At > 0:
			c.addFlag(m, entry.What+" "+entry.Reason)
		case entry.Kind == record.Action, entry.Kind == record.Wait:
			c.addStep(m, entry.What)
			for _, name := range entry.Members {
				byMember[name] = append(byMember[name], m)
			}
		}
	}
	for _, stall := range history.Stalls {
		c.Stalls = append(c.Stalls, bar{box: s.box(stall), Tip: fmt.Sprintf("some write was waiting from %s to %s", stall.From, stall.To)})
	}
	byPlace := func(a, b record.Lane) int { return cmp.Or(cmp.Compare(a.Shard, b.Shard), cmp.Compare(a.Zone, b.Zone)) }
	for _, member := range slices.SortedStableFunc(slices.Values(history.Members), byPlace) {
		c.addLane(member, laneOf(member, byMember[member.Name], s))
	}
	if f := result.Failure; f != nil {
		c.Failure = &mark{Left: s.place(f.At), Tip: f.Name + ": " + f.Message}
	}
	return c
}

// addFlag puts the label in the first row that has room for it.
func (c *chart) addFlag(m mark, label string) {
	if utf8.RuneCountInString(label) > flagLetters {
		label = fmt.Sprintf("%.*s…", flagLetters-1, label)
	}
	f := flag{mark: m, Label: strings.TrimSpace(label)}
	f.box = box{m.Left, letterWidth * percent(utf8.RuneCountInString(f.Label)+2)}
	if f.Flipped = f.box.Left+f.box.Width > 100; f.Flipped {
		f.box.Left -= f.box.Width
	}
	c.Flags = append(c.Flags, f)

	overlaps := func(other flag) bool {
		return f.box.Left < other.box.Left+other.box.Width && other.box.Left < f.box.Left+f.box.Width
	}
	if row := slices.IndexFunc(c.FlagRows, func(row []flag) bool { return !slices.ContainsFunc(row, overlaps) }); row >= 0 {
		c.FlagRows[row] = append(c.FlagRows[row], f)
	} else if len(c.FlagRows) < flagRows {
		c.FlagRows = append(c.FlagRows, []flag{f})
	}
}

func (c *chart) addStep(m mark, name string) {
	i := slices.IndexFunc(c.Rules, func(r rule) bool { return r.Name == name })
	if i < 0 {
		i, c.Rules = len(c.Rules), append(c.Rules, rule{Name: name})
	}
	c.Rules[i].Marks = append(c.Rules[i].Marks, m)
}

// addLane must be given the members in order of shard and zone.
func (c *chart) addLane(member record.Lane, l lane) {
	if len(c.Shards) == 0 || c.Shards[len(c.Shards)-1].Index != member.Shard {
		c.Shards = append(c.Shards, shard{Index: member.Shard})
	}
	s, name := &c.Shards[len(c.Shards)-1], cmp.Or(member.Zone, "no Node")
	if len(s.Zones) == 0 || s.Zones[len(s.Zones)-1].Name != name {
		s.Zones = append(s.Zones, zone{Name: name})
	}
	z := &s.Zones[len(s.Zones)-1]
	z.Lanes = append(z.Lanes, l)
}

func laneOf(member record.Lane, marks []mark, s scale) lane {
	l := lane{Name: member.Name, Marks: marks, Tip: fmt.Sprintf("pod %s, %s, on %s", member.Pod, member.Image, cmp.Or(member.Node, "no Node"))}
	var labeled record.Role
	for _, span := range member.Spans {
		b := bar{box: s.box(span.Interval), Role: span.Role, Tip: fmt.Sprintf("%s: %s from %s to %s", member.Name, span.Role, span.From, span.To)}
		// A failover splits a replica's bar in two, and one label does for both.
		if b.Width >= wordRoom && labeled != span.Role {
			b.Label, labeled = string(span.Role), span.Role
		}
		l.Bars = append(l.Bars, b)
	}
	return l
}

// levelsOf starts at the first slot served: a cluster that has yet to form is not an outage.
func levelsOf(points []record.Coverage, s scale) (levels []level) {
	for i, point := range points {
		if point.Slots == 0 && levels == nil {
			continue
		}
		until := s.end
		if i+1 < len(points) {
			until = points[i+1].At
		}
		levels = append(levels, level{
			box:    s.box(record.Interval{From: point.At, To: until}),
			Height: rounded(100 * float64(point.Slots) / admin.SlotCount),
			Tip:    fmt.Sprintf("%d of %d slots served from %s to %s", point.Slots, admin.SlotCount, point.At, until),
		})
	}
	return levels
}
