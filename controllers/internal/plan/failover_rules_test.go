package plan

import "testing"

func TestPromoteReplica(t *testing.T) {
	expectRule(t, "promote-replica", []row{
		{"a dead primary is replaced by vote", "3x2; 0a dead", "Promote: shard 0: 0b replaces primary 0a by vote"},
		{"with most primaries dead, by takeover", "3x2; 0a,1a dead", "Promote: ... by takeover...[counts"},
		{"a replica that was just asked gets time", "3x2; 0a dead; timer promote/0 0a 1 1s", "polls: shard 0: 0b has been asked"},
		{"voters that the operator cannot see do not count for a dead primary", "3x2; 0a dead; 1a hidden", "Promote: ... by takeover"},
		{"but they do for one that may run", "3x2; 0a lost; 1a hidden", "waits: shard 0: Valkey is left to elect"},
		{"a dead voter does not, though nobody suspects it yet", "3x2; 0a lost; 1a,1b dead vouched", "Promote: ... by takeover"},
		{"lost primaries are fenced", "3x2; 0a,1a lost", "Promote: ... by takeover...[fences"},
		{"and outbid, if they may have dealt with each other", "3x2; 0a,1a lost", "Promote: ...counts outbid/0"},
		{"or one while slots move", "2x2; 0a lost; timer move-slots 9 1 10s", "Promote: ...counts outbid/0"},
		{"a newcomer that is lost too is no second primary", "2x2; 0a lost; 1c fresh lost", "Promote: ... by takeover...[fences, counts promote/0]"},
		{"which one alone cannot", "2x2; 0a,1b lost", "Promote: ... by takeover...[fences, counts promote/0]"},
		{"nor need a dead one be", "3x2; 0a dead; 1a,2a,1b,2b lost", "Promote: ... by takeover...[counts promote/0, keeps"},
		{"one that has the highest epoch is first stood against", "1x2; 0a lost epoch=20; 0b current-epoch=20", "Promote: ... by vote"},
		{"once, and the takeover follows closely", "1x2; 0a lost epoch=20; 0b current-epoch=20; timer promote/0 0a 1 300ms", "Promote: ... by takeover...[fences"},
		{"a takeover that did not work is not repeated so soon", "1x2; 0a lost; timer promote/0 0a 2 300ms", "polls: shard 0: 0b has been asked"},
		{"a dead one cannot win its slots back", "1x2; 0a dead epoch=20; 0b current-epoch=20", "Promote: ... by takeover"},
		{"four lost votes and their time lead to a takeover", "3x2; 0a dead; timer promote/0 0a 4 3s; after 8s", "Promote: ... by takeover"},
		{"the count alone does not", "3x2; 0a dead; timer promote/0 0a 4 3s", "Promote: ... by vote"},
		{"nor does the time alone", "3x2; 0a dead; timer promote/0 0a 1 3s; after 8s", "Promote: ... by vote"},
		{"a primary that is only unreachable is never taken over", "3x2; 0a cut-off failed; timer promote/0 0a 4 3s; after 40s", "Promote: ... by vote"},
		{"no takeover by a replica that would claim slots which have moved on", "2x2; 0a dead; 0b credits=0a:0-9000", "Promote: ... by vote"},
		{"or to a second primary of its own shard", "1x3; 0a owns=0-9999 dead; 0b owns=10000-16383; 0c credits=0a:0-16383", "Promote: shard 0: 0c replaces primary 0a by vote"},
		{"nor if they have moved to a primary that is silent", "2x2; 0a dead; 0b credits=0a:0-9000; 1a hidden; 1a suspected", "Promote: shard 0: 0b replaces primary 0a by vote"},
		{"nor while a sibling may have been elected out of sight", "3x3; 0a dead; 0c cut-off; timer promote/0 0a 4 3s; after 30s", "Promote: ... by vote"},
		{"a sibling that the others hear has not been", "3x3; 0a dead; 0c hidden; timer promote/0 0a 4 3s; after 30s", "Promote: ... by takeover"},
		{"nor can it be with no voters", "1x3; 0a dead; 0c cut-off; after 10s", "Promote: ... by takeover"},
	})
}

func TestPromotionPicksTheCopy(t *testing.T) {
	expectRule(t, "promote-replica", []row{
		{"the most advanced", "3x3; 0a dead; 0c offset=9", "Promote: shard 0: 0c"},
		{"not a primary that was voted out, whose offset counts other writes", "3x3; 0a dead; 0b offset=9 demoted; 0c offset=5", "Promote: shard 0: 0c"},
		{"but one that handed over", "3x3; 0a dead; 0b offset=9 demoted; 0c offset=5; timer hand-over/0 0b 1 1s; after 10s", "Promote: shard 0: 0b"},
		{"and one whose only rival has lost its stream", "3x3; 0a dead; 0b offset=9 demoted; 0c offset=1", "Promote: shard 0: 0b"},
		{"though not one that has a stream", "3x3; 0a dead; 0b offset=9 demoted; 0c offset=2", "Promote: shard 0: 0c"},
		{"not one that is cut off from a primary", "3x3; 0a dead; 0b offset=9 suspects=1a", "Promote: shard 0: 0c"},
		{"unless all find that primary failed", "3x3; 0a dead; 0b offset=9; 1a failed; 0c trusts=1a; 0c forgot=1a", "Promote: shard 0: 0b"},
		{"one that is loading is waited for", "3x3; 0a dead; 0c loading", "polls: ... 0c is loading"},
		{"but not on the word of a member that has stopped answering", "3x3; 0a dead; 0c hidden loading; after 10s", "Promote: shard 0: 0b"},
		{"one that does not answer is waited for", "3x3; 0a dead; 0c hidden", "polls: ... 0c may hold the newest copy"},
		{"unless it never replicated", "3x3; 0a dead; 0c fresh hidden", "Promote: shard 0: 0b"},
		{"which it may have, if it was told to", "3x3; 0a dead; 0c fresh entrusted hidden", "polls: ... 0c may hold the newest copy"},
		{"the primary is not its own sibling", "3x2; 0a cut-off failed; after 15s", "Promote: shard 0: 0b"},
		{"the primary before the dead one has every write", "3x3; 0b owns=0-5461 epoch=9 dead", "polls: ... 0a has yet to learn that it was replaced"},
		{"though not for ever", "3x3; 0b owns=0-5461 epoch=9 dead; after 10s", "Promote: shard 0: 0c"},
		{"a replica of a sibling with no slots holds nothing of worth", "1x3; 0a dead; 0b owns=; 0c follows=0b", "nothing"},
		{"unless it has not synced from it", "1x3; 0a dead; 0b owns=; 0c follows=0b unlinked", "Promote: shard 0: 0c"},
		{"or that sibling is dead", "1x3; 0a dead; 0b owns= dead; 0c follows=0b linked", "Promote: shard 0: 0c"},
		{"a replica of a replica has a copy", "3x3; 0a dead; 0b syncing; 0c follows=0b offset=5", "Promote: shard 0: 0c"},
		{"but comes second, whatever its offset", "3x3; 0a dead; 0b offset=5; 0c follows=0b offset=9", "Promote: shard 0: 0b"},
		{"one that follows an earlier primary is pointed at this one first", "3x3; 0c owns= dead; 0b follows=0c; 0a dead", "Promote: shard 0: 0b...[repoints"},
		{"unless it has not heard of this one's slots", "3x3; 0c owns= dead; 0b follows=0c credits=0a:; 0a dead", "Promote: shard 0: 0b...[counts"},
		{"or of this one at all", "3x3; 0c owns= dead; 0b follows=0c forgot=0a; 0a dead", "Promote: shard 0: 0b...[counts"},
		{"one that follows this one is not", "3x2; 0a dead", "Promote: shard 0: 0b...[counts"},
		{"nor does it take over with slots that have moved on from this one", "2x3; 0c owns= dead; 0b follows=0c credits=0a:0-9000; 0a dead", "Promote: ... by vote"},
		{"so has one that follows a node that is gone", "3x2; 0c stranger; 0b follows=0c; 0a dead", "Promote: shard 0: 0b"},
		{"one that follows another shard has none", "3x2; 0b follows=1b; 0a dead", "nothing"},
		{"a second primary is replaced by its own replica", "1x3; 0a owns=0-9999; 0b owns=10000-16383; 0c follows=0b; 0b dead", "Promote: shard 0: 0c replaces primary 0b"},
		{"and by no other", "1x4; 0a owns=0-9999; 0b owns=10000-16383 dead; 0c follows=0d", "nothing"},
		{"whose replica is no copy of the first", "1x3; 0a owns=0-9999; 0b owns=10000-16383; 0c follows=0b; 0a,0b dead", "Promote: shard 0: 0c replaces primary 0b"},
	})
}

func TestAPrimaryThatMayRunIsLeftAlone(t *testing.T) {
	expectRule(t, "promote-replica", []row{
		{"while a replica trusts it", "1x2; 0a lost; 0b linked trusts=0a silence=10s", "waits: ... still has its replicas"},
		{"or has just heard from it", "1x2; 0a lost; 0b linked silence=1s", "waits: ... still has its replicas"},
		{"a link that has long been silent does not count", "1x2; 0a lost; 0b linked silence=10s", "Promote"},
		{"nor does a link to a sibling", "1x3; 0a lost; 0c follows=0b", "Promote"},
		{"while the voters have not found it failed", "3x2; 0a lost; after 20s", "waits: shard 0: Valkey is left to elect"},
		{"and for a while after", "3x2; 0a lost failed", "waits: shard 0: Valkey is left to elect"},
		{"but no longer", "3x2; 0a lost failed; after 15s", "Promote: ... by vote"},
		{"with no voters, while Kubernetes says that it runs", "1x2; 0a cut-off; after 1m", "waits: ... Kubernetes says that it runs"},
	})
}

func TestRivalsGoBeforeATakeover(t *testing.T) {
	expectRule(t, "promote-replica", []row{
		{"a replica that is lost with most primaries", "3x2; 0a,1a,2b lost", "Remove: 2b is given up at once"},
		{"a primary whose pod is gone may be among them", "3x2; 0a,2b lost; 1a pod-gone", "Remove: 2b is given up at once"},
		{"not one that has exited", "3x2; 0a,2b lost; 1a dead", "Promote"},
		{"but some must be silent", "3x2; 0a,1a pod-gone; 2b lost", "Promote"},
		{"one that clients may reach is waited for", "3x2; 0a,1a lost; 2b cut-off", "waits: the primaries that are cut off may have elected 2b"},
		{"so is one that the operator has seen lead", "3x2; 0a,1a,2b lost; 2b last-seen-leading", "waits: the primaries that are cut off may have elected 2b"},
		{"so is one that has a replica", "3x2; 2c follows=2b; 0a,1a,2b lost", "waits: the primaries that are cut off may have elected 2b"},
		{"one that answers is no rival", "3x2; 0a,1a lost; 2b suspected", "Promote"},
		{"nor one that its primary hears", "3x2; 0a,1a lost; 2b hidden", "Promote"},
		{"nor one that never replicated", "3x2; 0a,1a lost; 2c fresh lost", "Promote"},
		{"nor one whose shard has no slots", "3x2; 0a,1a lost; 3a keys=0; 3b lost", "Promote"},
		{"a lost sibling may have won a hand-over", "1x3; 0a,0b lost", "Remove: 0b is given up at once"},
		{"not one that never replicated", "1x2; 0a lost; 0c fresh lost", "Promote"},
		{"one that has a replica cannot be forgotten", "1x3; 0c follows=0b; 0a,0b lost", "Promote"},
		{"a vote is not held up", "5x2; 0a hung failed; 1a,2a hidden; 4b lost; after 15s", "Promote: ... by vote"},
	})
}

func TestAPrimaryThatAnswersButDoesNotServe(t *testing.T) {
	expectRule(t, "promote-replica", []row{
		{"finds the cluster down", "3x2; 0a cluster-down", "polls: ... does not find the cluster up"},
		{"which is no news while another shard is down", "3x2; 0a cluster-down; 1a,1b dead", "nothing"},
		{"is not ready", "3x2; 0a unready", "waits: ... is not ready"},
		{"which is no news if it is going", "3x2; 0a unready ousted", "nothing"},
		{"neither is news while the cluster forms", "1x1; forming; 0a owns=0-16383 cluster-down unready", "nothing"},
	})
}
