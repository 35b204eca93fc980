package plan

import "testing"

func TestANameGetsTimeToResolve(t *testing.T) {
	expectRule(t, "attach", []row{
		{"a successor waits", "3x2; named; 0c fresh", "waits: the name of 0c"},
		{"for two seconds", "3x2; named; 0c fresh; after 2s", "Attach"},
		{"not in a shard that lacks a copy", "3x2; named; 0b dead; 0c fresh", "Attach"},
		{"or whose primary is going", "3x2; named; 0a ousted; 0c fresh", "Attach"},
		{"one with no name waits for a silent member that has one", "3x2; 0c fresh; 1b by-name hidden", "waits: 0c has no hostname"},
		{"and for one that still redirects by name", "3x2; 0c fresh; 1b by-name set=cluster-preferred-endpoint-type:hostname", "waits: 0c has no hostname"},
		{"not for one that has stopped", "3x2; 0c fresh; 1b by-name", "Attach"},
		{"nor for a silent one that has none", "3x2; 0c fresh; 1b hidden", "Attach"},
		{"one with a name need not", "3x2; named; 0c fresh; 1b hidden; after 2s", "Attach"},
	})
	expectRule(t, "move-slots", []row{
		{"a new shard waits", "2x1; named; shards 3; 2a keys=0", "polls: the name of 2a"},
		{"for as long", "2x1; named; shards 3; 2a keys=0; after 2s", "MoveSlots"},
		{"a shard that has slots does not", "3x1; named; shards 2", "MoveSlots"},
	})
}
