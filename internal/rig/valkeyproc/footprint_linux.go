package valkeyproc

import (
	"fmt"
	"os"
	"strconv"
	"strings"
)

// Footprint is the memory that no kernel could reclaim from the server, in bytes: its own anonymous
// pages, and those that only its forks still have. It is 0 once the server has ended.
func (s *Server) Footprint() int64 {
	if _, ended := s.ExitCode(); ended {
		return 0
	}
	pid := strconv.Itoa(s.process.Pid)
	total := procField(pid, "status", "RssAnon")
	children, _ := os.ReadFile("/proc/" + pid + "/task/" + pid + "/children")
	for child := range strings.FieldsSeq(string(children)) {
		total += procField(child, "smaps_rollup", "Private_Dirty")
	}
	return total
}

// procField is 0 for a process that has just ended.
func procField(pid, file, name string) (bytes int64) {
	text, _ := os.ReadFile("/proc/" + pid + "/" + file)
	_, value, _ := strings.Cut(string(text), "\n"+name+":")
	_, _ = fmt.Sscan(value, &bytes)
	return bytes << 10
}
