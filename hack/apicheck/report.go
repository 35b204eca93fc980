package main

import (
	"path"
	"regexp"
	"slices"
	"strings"
)

var (
	// subject matches the package and the top-level name that a line of apidiff's is about.
	subject = regexp.MustCompile(`^- (\./[\w/-]+)\.(?:\(\*)?(\w+)`)
	change  = regexp.MustCompile(`: changed from (.+) to (.+)$`)
	// internalFolders matches all of an internal package's path but its last element.
	internalFolders = regexp.MustCompile(`[\w./-]+/internal/([\w-]+/)*`)
)

// breaks returns the lines of apidiff's report that another module could notice. A line that it
// does not understand is one of them.
func (m *module) breaks(report string) (found []string) {
	for line := range strings.Lines(report) {
		if line = strings.TrimSpace(line); line != "" && !m.hidden(line) && !onlyMoved(line) {
			found = append(found, line)
		}
	}
	return found
}

// hidden reports whether the line is about a part of an internal package that no alias exports.
func (m *module) hidden(line string) bool {
	about := subject.FindStringSubmatch(line)
	return about != nil && isInternal(about[1]) && !slices.Contains(m.aliased[path.Join(m.path, about[1])], about[2])
}

// onlyMoved reports whether the line's two types differ only in where an internal package is.
func onlyMoved(line string) bool {
	types := change.FindStringSubmatch(internalFolders.ReplaceAllString(line, "internal/"))
	return types != nil && types[1] == types[2]
}
