package plan

import "testing"

const deposedVoters = "3x2; 0c,1c owns= epoch=0; 0c,1c,2b lost; "

func TestAPrimaryOutbidsARival(t *testing.T) {
	expectRule(t, "outbid", []row{
		{"once it has heard of the epoch", "3x2; timer outbid/0 20 0 1s", "RaiseEpoch: shard 0: 0a takes a later epoch"},
		{"until it has one as late", "3x2; 0a epoch=20; timer outbid/0 20 0 1s", "nothing []"},
		{"with time between attempts", "3x2; timer outbid/0 20 1 100ms", "nothing [keeps outbid/0]"},
		{"not for ever", "3x2; timer outbid/0 20 0 200h", "nothing []"},
		{"not while it does not answer", "3x2; 0a hidden; timer outbid/0 20 0 1s", "nothing [keeps outbid/0]"},
		{"nor while nobody knows who has its slots", "2x1; 0a owns=; timer outbid/0 20 0 1s", "nothing [keeps outbid/0]"},
		{"nor while its peers find it failed", "3x2; 0a failed; timer outbid/0 20 0 1s", "polls: shard 0: 0a is to take"},
		{"nor in a hand-over", "3x2; 0a writes-paused; timer outbid/0 20 0 1s", "polls: shard 0: 0a is to take"},
		{"nor while its slots move", "3x2; 0a sends=1a:0-9; timer outbid/0 20 0 1s", "polls: shard 0: 0a is to take"},
		{"a shard that is gone needs none", "2x1; shards 2; 2a keys=0; timer outbid/2 20 0 1s", "nothing []"},

		{"a newcomer brings a later epoch in", "3x2; 1c fresh alone epoch=0; timer outbid/0 99 0 1s", "RaiseEpoch: 1c starts with a late epoch"},
		{"not one that has met others", "3x2; 1c fresh epoch=0; timer outbid/0 99 0 1s", "nothing [keeps outbid/0]"},
		{"or has an epoch", "3x2; 1c fresh alone epoch=5; timer outbid/0 99 0 1s", "nothing [keeps outbid/0]"},
		{"and one is enough", "3x2; 1c fresh alone epoch=0; 2a current-epoch=99; timer outbid/0 99 0 1s", "nothing [keeps outbid/0]"},
		{"one does so too while a shard waits for a silent copy", "3x1; 0a lost; 1b fresh alone epoch=0", "RaiseEpoch: 1b starts with a late epoch, so that no silent copy of shard 0"},
		{"but not if every copy is dead", "3x1; 0a dead; 0b fresh alone epoch=0", "nothing"},
		{"or the silent one holds nothing", "3x1; 0a dead; 0b fresh alone epoch=0; 0c fresh hung", "nothing"},

		{"a lost replica may be elected by primaries that were replaced", deposedVoters + "timer lost/2b - 0 5s", "nothing [...keeps outbid/2"},
		{"not one that has only just fallen silent", deposedVoters + "timer lost/0c - 0 5s", "nothing []"},
		{"nor one that answers", "3x2; 0c,1c owns= epoch=0; 0c,1c lost; timer lost/2b - 0 5s", "nothing []"},
		{"nor by newcomers", "3x2; 0c,1c fresh; 0c,1c,2b lost; timer lost/2b - 0 5s", "nothing []"},
		{"nor is a bid that stands replaced", deposedVoters + "timer lost/2b - 0 5s; timer outbid/2 20 0 1s", "RaiseEpoch: shard 2"},
		{"nor by too few", "3x2; 0c owns= epoch=0; 0c,2b lost; timer lost/2b - 0 5s", "nothing []"},
		{"nor while most real primaries are with it", "3x2; 0a,1a,2b lost; timer lost/2b - 0 5s", "nothing []"},

		{"a lost primary may have the same epoch", "3x1; 0a,1a epoch=4; 1a lost; after 1s", "RaiseEpoch: shard 0: 0a takes a later epoch"},
		{"two that answer settle that themselves", "3x1; 0a,1a epoch=4", "nothing []"},
		{"and a primary with no slots may keep it", "2x1; shards 3; 2a keys=0; 1a,2a epoch=4; 1a lost; after 1s", "nothing [keeps abandon/1]"},

		{"a replica that falls silent in a hand-over may have won it", "3x2; 0b hung; timer hand-over/0 0a 1 1s", "polls: shard 0: 0a is to take...keeps outbid/0"},
		{"one that answers has not", "3x2; timer hand-over/0 0a 1 1s", "nothing [keeps hand-over/0]"},
		{"nor has one that is on its way out", "3x2; 0c leaving hung; timer hand-over/0 0a 1 1s", "nothing [keeps hand-over/0]"},
		{"nor has one that was not asked", "3x2; 0b hung; timer hand-over/1 1a 1 1s", "nothing [keeps full-sync/0, keeps hand-over/1]"},
		{"it is outbid before the pause ends", "3x2; 0b hung; timer hand-over/0 0a 1 4100ms", "RaiseEpoch: shard 0: 0a takes a later epoch"},
		{"unless no election has been held", "3x2; 0b hung; 1a epoch=20; timer hand-over/0 0a 1 4100ms", "polls: shard 0: 0a is to take"},
		{"or nobody is silent", "3x2; timer hand-over/0 0a 1 4100ms; timer outbid/0 20 0 1s", "polls: shard 0: 0a is to take"},
		{"or the pause is not the operator's", "3x2; 0b hung; 0a writes-paused; timer outbid/0 20 0 1s", "polls: shard 0: 0a is to take"},
		{"a primary is back just after a vote against it", "3x2; 0b hung; timer promote/0 0a 1 1s", "RaiseEpoch: shard 0: 0a takes a later epoch"},
		{"not if every replica answers", "3x2; timer promote/0 0a 1 1s", "nothing []"},
		{"nor if its successor is on record", "3x2; 0b hung last-seen-leading; timer promote/0 0a 1 1s", "nothing"},
		{"nor if the vote was against another", "3x2; 0b hung; timer promote/0 0c 1 1s", "nothing"},
		{"or was never asked for", "3x2; 0b hung; timer promote/0 0a 0 1s", "nothing"},
		{"a hand-over does not lower a bid", "3x2; 0b hung; timer hand-over/0 0a 1 1s; timer outbid/0 99 0 1s", "nothing"},
	})
}
