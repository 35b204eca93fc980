package plan

import "testing"

func TestSlotsAreHeldForACopy(t *testing.T) {
	expectRule(t, "restart-slots", []row{
		{"that the operator cannot reach, for ever", "3x1; 0a cut-off; 0b fresh; after 3m", "blocked: ... cannot reach 0a"},
		{"that its peers hear, for ever", "3x1; 0a lost vouched; 0b fresh; after 3m", "blocked: ... cannot reach 0a"},
		{"that has no ValkeyNode", "3x2; 0a hidden stranger; 0b syncing", "blocked: ... cannot reach node 0a"},
		{"that is lost", "3x1; 0a lost; 0b fresh", "blocked: ... may return within abandonShardAfter"},
		{"until abandonShardAfter", "3x1; 0a lost; 0b fresh; after 2m", "RestartSlots: ... was lost for 2m"},
		{"that is loading", "3x2; 0a dead; 0b loading", "blocked: ... 0b may have a copy"},
		{"that has yet to step down", "3x2; 0b owns=0-5461 epoch=9 dead", "blocked: ... 0a may have a copy"},
		{"though not for ever", "3x2; 0b owns=0-5461 epoch=9 dead; 0c fresh; after 30s", "RestartSlots: slots 0-5461 start empty on 0a"},
		{"unless it is cut off from the news", "3x2; 0b owns=0-5461 epoch=9 dead; 0a suspected; after 30s", "blocked: ... 0a may have a copy"},
		{"that may have taken slots which no shard is missing", "2x1; 0a owns=100-8191; 1a lost", "blocked: ... may return"},
		{"but not those of another shard", "3x1; 0a dead forgotten; 0b fresh; 1a lost", "RestartSlots: slots 0-5461 start empty on 0b"},
		{"whose slots nobody remembers", "3x1; 0a lost forgotten; 0b fresh", "blocked: ... may return"},
		{"of a second primary, while gossip may yet tell", "1x2; 0a owns=0-9999; 0b owns=10000-16383 dead", "blocked: ... may yet learn of slots"},
		{"and no longer", "1x2; 0a owns=0-9999; 0b owns=10000-16383 dead; after 10s", "RestartSlots: slots 10000-16383 start empty on 0a"},
		{"not while a rival may be elected", "3x1; 0a,1a lost; 0b fresh; 2b cut-off; after 2m", "waits: the primaries that are cut off"},
		{"a shard with no slots holds nothing up", "3x1; shards 4; 3a keys=0 hidden", "nothing"},
		{"nor does a cluster that has none yet", "1x2; forming; 0b follows=0a hidden", "nothing"},
	})
}

func TestLostSlotsStartEmpty(t *testing.T) {
	expectRule(t, "restart-slots", []row{
		{"on a newcomer", "3x2; 0a,0b dead; 0c fresh", "RestartSlots: slots 0-5461 start empty on 0c: every copy of shard 0 is dead [loses 0-5461"},
		{"that answers", "3x1; 0a dead; 0b fresh hidden", "waits: slots 0-5461 wait for a new primary"},
		{"even if no other does", "1x1; 0a dead forgotten; 0b fresh hidden", "waits: slots 0-16383 wait"},
		{"that has its password", "3x1; 0a dead forgotten; 0b fresh unprepared", "waits: slots 0-5461 wait for a new primary"},
		{"that follows nobody who is up", "3x1; 0a dead; 0b fresh unprepared; 0c follows=0b syncing", "waits: slots 0-5461 wait"},
		{"that would claim no slots which have moved on", "3x1; 0a dead; 0b syncing credits=0a:0-9000", "waits: slots 0-5461 wait"},
		{"that knows every member's epoch", "3x2; 0a,0b dead; 0c fresh forgot=1b", "waits: slots 0-5461 wait"},
		{"but for a member that is failed", "3x2; 0a,0b dead; 0c fresh forgot=1b; 1b failed", "RestartSlots"},
		{"or is going", "3x2; 0a,0b dead; 0c fresh forgot=1b; 1b ousted", "RestartSlots"},
		{"or does not answer", "3x2; 0a,0b dead; 0c fresh forgot=1b; 1b hidden", "RestartSlots"},
		{"or has met nobody", "3x2; 0a,0b dead; 0c fresh; 1c fresh alone", "RestartSlots"},
		{"with time between attempts", "3x1; 0a dead; 0b fresh; timer restart-slots - 1 0s", "waits: slots 0-5461 wait"},
		{"one claim at a time for each primary", "1x3; 0a owns=0-99; 0b owns=100-199 dead; 0c owns=200-16383 dead; after 10s", "RestartSlots: ... start empty on 0a:"},
		{"the same slots lost again are news", "3x1; 0a dead; 0b fresh; lost-before 0-5461", "RestartSlots: ...[loses 0-5461"},
		{"a second attempt is not", "3x1; 0a dead; 0b fresh; lost-before 0-5461; timer restart-slots - 1 5s", "RestartSlots: ...[counts"},
		{"unless status has lost the record", "3x1; 0a dead; 0b fresh; timer restart-slots - 1 5s", "RestartSlots: ...[loses 0-5461"},
		{"or more slots are gone", "3x1; 0a dead; 0b fresh; lost-before 0-99; timer restart-slots - 1 5s", "RestartSlots: ...[loses 0-5461"},
	})
}

func TestSlotsThatNobodyOwns(t *testing.T) {
	expectRule(t, "restart-slots", []row{
		{"go to the smallest shard", "2x1; 0a owns=100-8191; 2a fresh", "RestartSlots: slots 0-99 start empty on 0a:"},
		{"which has nobody to outbid", "2x1; 0a owns=100-8191", "RestartSlots: ...[loses 0-99, counts restart-slots]"},
		{"unless a silent copy may return with them", "2x1; shards 1; accepted; 1a lost forgotten; after 2m", "RestartSlots: ... start empty on 0a...counts outbid/0"},
		{"a newcomer needs no bid for that", "2x1; 1a lost forgotten; 1b fresh; after 2m", "RestartSlots: ... start empty on 1b...counts restart-slots, keeps"},
		{"not while none answers", "1x1; 0a owns=100-16383 hidden; 1a fresh", "blocked"},
		{"or to shards that have none, as far as they go", "1x1; shards 3; 0a owns=1-16383; 1a,2a fresh", "RestartSlots: slots 0 start empty on 1a:"},
		{"and have members", "3x1; 0a dead forgotten; 3a fresh", "RestartSlots: slots 0-5461 start empty on 3a:"},
		{"are not lost while the cluster forms", "3x1; forming", "nothing"},
		{"are claimed again by the shard that others credit", "3x2; 0a owns=100-5461 forgot=2b; 1a credits=0a:0-5461; 0a forgot=0b; after 30s", "RestartSlots: 0a claims slots 0-99"},
		{"with no loss, though it has no keys", "3x2; 0a owns=100-5461 keys=0; 1a credits=0a:0-5461; after 30s", "RestartSlots: 0a claims slots 0-99, which others give to its shard [keeps"},
		{"or, with a loss, by any member if it has none", "3x2; 0a owns= keys=0; 1a credits=0a:0-5461; 0b owns= keys=0; after 30s", "RestartSlots: 0a claims slots 0-5461...[loses 0-5461"},
		{"and with none if that still has the keys", "3x2; 0a owns=; 1a credits=0a:0-5461; 0b owns=; after 30s", "RestartSlots: 0a claims slots 0-5461, which others give to its shard [keeps"},
		{"unless a copy is silent", "3x2; 0a owns= keys=0; 1a credits=0a:0-5461; 0b owns= hidden; after 30s", "polls: members disagree"},
		{"if its primary is up", "3x2; 1a owns=6000-10922; 2a credits=0b:5462-5999; 0a dead; after 30s", "polls: members disagree"},
	})
}
