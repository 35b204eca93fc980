package valkeyfake

import (
	_ "embed" // for the table of commands
	"strings"
	"sync"
)

// commandsTable holds the commands and ACL categories that a real server reports.
//
//go:embed commands.tsv
var commandsTable string

// commandSet has one bit for each row of the table.
type commandSet [8]uint64

func (s *commandSet) add(row int)      { s[row/64] |= 1 << (row % 64) }
func (s *commandSet) has(row int) bool { return s[row/64]&(1<<(row%64)) != 0 }

func (s *commandSet) change(other *commandSet, allow bool) {
	for i := range s {
		if allow {
			s[i] |= other[i]
		} else {
			s[i] &^= other[i]
		}
	}
}

type command struct {
	row          int
	since        string
	whileLoading bool
	// family is the command and its subcommands.
	family    commandSet
	container bool
}

type commandIndex struct {
	byName     map[string]*command
	categories map[string]*commandSet
}

var commands = sync.OnceValue(func() commandIndex {
	index := commandIndex{map[string]*command{}, map[string]*commandSet{}}
	for row := range rows(commandsTable) {
		c := &command{row: len(index.byName), since: row[1], whileLoading: row[3] == "yes"}
		c.family.add(c.row)
		index.byName[row[0]] = c
		if parent, _, ok := strings.Cut(row[0], "|"); ok {
			index.byName[parent].family.add(c.row)
			index.byName[parent].container = true
		}
		for name := range strings.SplitSeq("all,"+row[2], ",") {
			if index.categories[name] == nil {
				index.categories[name] = &commandSet{}
			}
			index.categories[name].add(c.row)
		}
	}
	return index
})

func (r release) command(name string) *command {
	if c := commands().byName[name]; c != nil && r.has(c.since) {
		return c
	}
	return nil
}
