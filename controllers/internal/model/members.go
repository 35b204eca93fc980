package model

// Names lists the names of members.
func Names(members []*Member) []string {
	names := make([]string, len(members))
	for i, m := range members {
		names[i] = m.Name
	}
	return names
}

// Where returns the members for which keep is true.
func Where(members []*Member, keep func(*Member) bool) []*Member {
	var kept []*Member
	for i, m := range members {
		if !keep(m) {
			continue
		}
		if kept == nil {
			kept = make([]*Member, 0, len(members)-i)
		}
		kept = append(kept, m)
	}
	return kept
}

// First returns the first member for which match is true, or nil.
func First(members []*Member, match func(*Member) bool) *Member {
	for _, m := range members {
		if match(m) {
			return m
		}
	}
	return nil
}

// Count counts the members for which match is true.
func Count(members []*Member, match func(*Member) bool) int {
	count := 0
	for _, m := range members {
		if match(m) {
			count++
		}
	}
	return count
}
