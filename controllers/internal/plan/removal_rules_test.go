package plan

import "testing"

func TestRemoveDead(t *testing.T) {
	expectRule(t, "remove-dead", []row{
		{"a replica", "3x2; 0b dead", "Remove: 0b is dead"},
		{"not a primary that has slots", "3x2; 0a dead", "polls"},
		{"not one that has a replica", "3x2; 0c follows=0b; 0b dead; after 5s", "polls"},
		{"not one that may have had the slots that nobody owns", "3x2; 0a owns=1-5461; 1b dead", "polls"},
		{"a newcomer cannot have", "3x2; 0a owns=1-5461; 1c fresh dead", "Remove: 1c died before it joined"},
		{"nor can anyone before there were slots", "1x2; forming; 0b follows=0a dead", "Remove"},
		{"not one that is credited with another's slots", "3x2; 0b owns=0-5461 epoch=9; 0a dead", "polls"},
		{"unless that lasts", "3x2; 0b owns=0-5461 epoch=9; 0a dead; after 3s", "Remove: 0a is dead"},
		{"one that most primaries may have elected is outbid", "3x2; 0a,1a lost; 2b dead", "Remove: 2b is dead...[counts outbid/2"},
		{"not one whose primary is silent too", "3x2; 0a,1a lost; 0b dead; after 1m", "Remove: 0b is dead...[keeps"},
	})
}

func TestGiveUpLost(t *testing.T) {
	expectRule(t, "give-up-lost", []row{
		{"one that is unreachable is only reported", "3x2; 0b hidden; after 1m", "waits: 0b may be fine"},
		{"unless it is going anyway", "3x2; 0b hidden leaving", "nothing"},
		{"one that is lost gets time", "3x2; 0b lost", "waits: 0b may yet recover"},
		{"and is then removed, if its Node is silent", "3x2; 0b lost; after 30s", "Remove: 0b is given up"},
		{"or else retired", "3x2; 0b hung; after 30s", "Retire: 0b is given up...[keeps"},
		{"which counts against a newcomer", "3x2; 0b hung joining; after 30s", "Retire: ...[counts start/0"},
		{"its primary outbids one that nobody has heard of", "3x2; 0b hung forgotten; after 30s", "Retire: ...[counts outbid/0"},
		{"and one that took over unheard", "3x2; 0b lost last-seen-leading; after 30s", "Remove: ...[counts outbid/0"},
		{"but no primary that is known to be replaced", "3x2; 0b lost last-seen-leading owns=none; after 30s", "Remove: ...[keeps"},
		{"and no newcomer that was given nothing", "3x2; 0b fresh hung forgotten; after 30s", "Retire: ...[counts start/0"},
		{"it outbids one that most primaries may have elected", "3x2; 0a,1a,2b lost; after 30s", "Remove: 2b is given up...[counts outbid/2"},
		{"and two that go together", "3x3; 0a,1a,2b,2c lost; after 30s", "Remove: ...[counts outbid/2"},
		{"not while a sibling may serve on their side", "3x3; 0a,1a,2b lost; 2c hidden; after 2m", "Remove: 2b is given up...[keeps"},
		{"though one that answers is no such", "3x3; 0a,1a,2b lost; after 30s", "Remove: ...[counts outbid/2"},
		{"nor one that had nothing to stand on", "3x2; 0a,1a lost; 2c fresh lost; after 30s", "Remove: 2c is given up...[keeps"},
		{"one that nobody has heard of goes when its shard would be abandoned", "3x2; 0b hung forgotten; abandon-after 20s; after 20s", "Retire"},
		{"not one that holds nothing", "3x2; 0c fresh hung forgotten; abandon-after 20s; after 20s", "waits"},
		{"but no other", "3x2; 0b hung; abandon-after 20s; after 20s", "waits"},
		{"one that is leaving a silent Node gets no time", "3x2; 0b lost leaving", "Remove"},
		{"one that is leaving a live Node does", "3x2; 0b hung leaving", "waits"},
		{"one that has never answered is polled", "3x2; 0c fresh hung never-answered", "polls: 0c has yet to answer"},
		{"but not for ever", "3x2; 0c fresh hung never-answered; after 30s", "Retire"},
		{"a newcomer is no copy", "3x2; 0a dead; 0c fresh hung; after 30s", "Retire"},
		{"nor can it have slots that nobody owns", "3x1; 0a owns=1-5461; 3a fresh hung; after 30s", "Retire"},
		{"never the last copy", "3x1; 0a lost; after 1m", "waits: 0a may yet recover"},
		{"one that answers is not removed under its feet", "3x2; 0b silent-host failed; after 30s", "Retire"},
		{"nor is one that has a replica", "3x2; 0c follows=0b; 0b lost; after 30s", "Retire"},
		{"one that was overruled is", "3x2; 0b owns=0-5461 epoch=9; 0a lost; after 30s", "Remove"},
		{"one that its primary suspects", "3x2; 0b suspected; after 30s", "Retire: ... its primary sees it as failed"},
		{"not on the word of a primary that is cut off", "3x2; 0a suspects=0b suspects=1a; after 30s", "nothing"},
		{"unless the others agree", "3x2; 0a suspects=1a; 0b failed; after 30s", "Retire"},
		{"not on the word of a primary that is failed", "3x2; 0a failed; 0b suspected; after 30s", "nothing"},
		{"not one that is going anyway", "3x2; 0b ousted failed", "nothing"},
		{"or has synced another shard's, in a shard with no slots", "3x1; shards 4; 3a keys=0; 3b follows=0a; after 30s", "Retire: 3b is given up: it holds keys"},
		{"not while some slots are not served", "3x1; shards 4; 3a keys=0; 3b follows=0a; 1a hidden; after 30s", "waits: 1a"},
		{"nor one that has yet to drop what its own primary sent away", "3x1; shards 4; 3a keys=0; 3b there; after 30s", "nothing"},
		{"nor one that is empty", "3x1; shards 4; 3a keys=0; 3b follows=0a keys=0; after 30s", "nothing"},
		{"nor one whose primary has slots", "3x2; 0b follows=1a; after 30s", "nothing"},
		{"a silent member with no slots goes", "3x1; shards 4; 3a keys=0 lost; after 30s", "Remove: 3a is given up"},
		{"not while an owner that may have sent it some is silent", "3x1; shards 4; 3a keys=0 lost; 2a hidden; after 30s", "waits"},
		{"one that holds foreign keys", "3x2; 0b owns=; after 30s", "Retire: ... keys that are not its shard's"},
		{"not if it has slots too", "1x2; 0a owns=0-9999; 0b owns=10000-16383", "nothing"},
		{"nor if it leads its shard", "3x1; shards 4; 3a there", "nothing"},
		{"a replica in a shard with no slots and no primary", "3x1; 3a dead; 3b syncing", "waits: ... neither slots nor a primary"},
		{"not while a primary is on its way", "3x1; 3a dead; 3b syncing; 3c starting", "nothing"},
		{"one that has been retired is not on its way", "3x1; 3a dead; 3b syncing; 3c starting retired", "waits"},
		{"not while some slots have no owner", "3x1; 3a dead; 3b syncing; 0a owns=1-5461", "nothing"},
		{"not a member that could yet lead it", "3x1; 3a owns=0-99 epoch=0 keys=0", "nothing"},
	})
}

func TestFinishLeaving(t *testing.T) {
	expectRule(t, "finish-leaving", []row{
		{"a retired replica loses its pod", "3x2; 0b retired", "Retire"},
		{"a dead one is another rule's", "3x2; 0b dead retired", "nothing"},
		{"one that never started is removed", "3x2; 0c starting retired", "Remove"},
		{"one that started is not", "3x2; 0c fresh hung never-answered retired", "Retire"},
		{"nor is one that has been seen", "3x2; 0c unborn has-id retired", "Retire"},
		{"a copy stays while its primary is down", "3x2; 0a dead; 0b retired", "nothing"},
		{"a replica of a shard with no slots can go", "3x1; 3a keys=0; 3b retired", "Retire"},
		{"not while some slots have no owner", "3x1; 3a keys=0; 3b retired; 0a owns=1-5461", "nothing"},
		{"unless there have been none yet", "1x2; forming; 0b retired", "Retire"},
	})
}

func TestStrangers(t *testing.T) {
	expectRule(t, "forget-stranger", []row{
		{"one that has slots is reported", "3x2; 3a owns=0-99 epoch=0 stranger; 0a owns=100-5461", "blocked: a stranger"},
		{"or waited for, if it is failing", "3x2; 0a dead stranger", "waits: ... is no member, but still has slots"},
		{"one that has none is forgotten", "3x2; 0c stranger; after 3s", "Forget"},
	})
}

func TestDiscardNewcomer(t *testing.T) {
	const liveNewcomer = "3x2; live edit timeout:60; 0c as-wished; live edit timeout:70; "
	expectRule(t, "discard-newcomer", []row{
		{"one that is outdated", "3x2; new-image; 0c fresh other-image", "Retire: 0c holds no data, and is outdated"},
		{"one whose settings could be changed live stays", liveNewcomer + "0c fresh", "nothing"},
		{"unless it cannot start", liveNewcomer + "0c wont-pull", "Remove: 0c holds no data, and is outdated"},
		{"one of an edit that is held gets its time", "3x2; new-image; paused; 0c wont-pull as-wished", "nothing [keeps stuck/0c]"},
		{"not if it has joined", "3x2; new-image; 0c other-image keys=0 owns=", "nothing"},
		{"not if it has data", "3x2; new-image; 0c joining other-image", "nothing"},
		{"not if it leads its shard", "3x2; new-image; shards 4; 3a fresh other-image", "nothing"},
		{"not if nothing could be built in its place", "3x2; new-image; nothing-to-build-from; 0c fresh other-image", "nothing"},
		{"not if it is what last worked", "3x2; new-image; 0c fresh", "nothing"},
		{"not if it is what a paused roll asks for", "3x2; new-image; paused; 0c fresh as-wished", "nothing"},
		{"one that has yet to start on a cordoned Node", "3x2; 0c starting cordoned", "Remove"},
		{"not once it runs", "3x2; 0c fresh cordoned", "nothing"},
		{"one that stays unready", "3x2; 0c fresh unready; after 15s", "Retire: 0c is withdrawn"},
		{"not while it syncs", "3x2; 0c syncing unready; after 15s", "nothing"},
		{"one that cannot start on a silent Node", "3x2; 0b wont-pull silent-host", "Remove"},
		{"not if it has started", "3x2; 0b fresh hidden silent-host", "nothing"},
		{"even if it has never answered", "3x2; 0b fresh hung never-answered silent-host", "nothing"},
		{"or has no trouble", "3x2; 0b starting silent-host", "nothing"},
		{"one whose name is taken", "3x2; 0b name-in-use", "Remove"},
	})
}

func TestDiscardMembersOfAnUnwantedShard(t *testing.T) {
	expectRule(t, "discard-newcomer", []row{
		{"one that has not started", "3x1; 3a starting", "Remove: 3a holds no data, and its shard is no longer wanted"},
		{"one that has met nobody and has no password", "3x1; 3a keys=0 alone unprepared", "Retire"},
		{"not one that has met others", "3x1; 3a fresh unprepared", "nothing"},
		{"not one that has its password", "3x1; 3a fresh alone", "nothing"},
		{"not one that has joined, whatever its record lacks", "3x1; 3a never-answered hidden", "nothing"},
		{"not while the shard has slots", "2x1; shards 1; 1b starting", "nothing"},
		{"not while changes are held", "3x1; paused; 3a starting", "nothing"},
		{"unless the cluster has yet to form", "3x1; paused; forming; 3a starting", "Remove"},
	})
}

func TestANewcomerThatCannotStartMakesWay(t *testing.T) {
	expectRule(t, "discard-newcomer", []row{
		{"not if it only stalls a roll", "3x2; new-image; 0c wont-pull as-wished; after 1m", "nothing"},
		{"at once, if its place is needed for healing", "3x2; new-image; 0c wont-pull as-wished; 0b dead", "Remove: 0c is withdrawn"},
		{"or for a drain", "3x2; new-image; 0c wont-pull as-wished; 0b cordoned", "Remove: 0c is withdrawn"},
		{"not at once, if what last worked has just failed too", "3x2; new-image; 0c wont-pull as-wished; 0b dead; timer start/0 old-image 1 1m", "nothing"},
		{"nor if it is itself what last worked", "3x2; new-image; 0c wont-pull", "nothing"},
		{"which in time makes way for the new", "3x2; new-image; 0c wont-pull; after 15s", "Remove"},
		{"in time, if it is not needed at all", "3x2; 0c wont-pull; after 15s", "Remove"},
		{"one that keeps out of a zone for nobody's sake", "3x2; required; 0a zone=zone-a; 0b unschedulable avoids=zone-c", "Remove: 0b has no Node yet"},
		{"not while its sibling is there", "3x2; required; 0a zone=zone-a; 0b unschedulable avoids=zone-a", "nothing"},
		{"nor once it has a Node", "3x2; required; 0a zone=zone-a; 0b wont-pull avoids=zone-c", "nothing"},
		{"not if another would be the same", "3x2; 0b wont-pull aim=zone-b:strict; after 1m", "nothing"},
		{"for one that is aimed elsewhere", "3x2; 0b unschedulable aim=zone-b:strict; after 15s", "Remove"},
		{"not if its aim was only a preference", "3x2; 0b unschedulable aim=zone-b; after 1m", "nothing"},
		{"unless the next would be strict", "3x2; 0b cordoned; 0c unschedulable aim=zone-c; after 15s", "Remove"},
		{"or spread is required", "3x2; required; zones; 0b unschedulable aim=zone-b; after 15s", "Remove"},
		{"not if there is only its own aim", "3x2; required; zones zone-a zone-b; 0b unschedulable aim=zone-b:strict; after 1m", "nothing"},
		{"if there is a second", "3x2; required; 0b unschedulable aim=zone-b:strict; after 15s", "Remove"},
		{"whichever is best", "3x2; required; 0b unschedulable aim=zone-c:strict; after 15s", "Remove"},
		{"if the only aim is another zone", "3x2; required; zones zone-a zone-c; 0b unschedulable aim=zone-b:strict; after 15s", "Remove"},
		{"or stricter", "3x2; required; zones zone-a zone-b; 0b unschedulable aim=zone-b; after 15s", "Remove"},
		{"or avoids a zone", "3x2; required; zones zone-a; 0b unschedulable aim=:strict; after 15s", "Remove"},
	})
}

func TestAServerThatOutlivesItsPodIsShutDown(t *testing.T) {
	expectRule(t, "shut-out", []row{
		{"in time", "3x2; 0c ousted podless; after 10s", "ShutDown"},
		{"not at once", "3x2; 0c ousted podless", "nothing"},
		{"as is one that no kubelet stops", "3x2; 0c leaving silent-host; after 10s", "ShutDown"},
		{"not one that a kubelet will", "3x2; 0c leaving; after 10s", "nothing"},
		{"not one whose pod has yet to be deleted", "3x2; 0c retired silent-host; after 10s", "nothing"},
		{"not one that counts", "3x2; 0c podless; after 10s", "nothing"},
		{"not one that does not answer", "3x2; 0c ousted podless hidden; after 10s", "nothing"},
		{"not one that claims slots", "3x2; 0c owns=0-99 epoch=0 ousted podless; after 10s", "nothing"},
		{"not while its primary is down", "3x2; 0c ousted podless; 0a dead; after 10s", "nothing"},
		{"not while it has a replica", "3x2; 0c ousted podless; 0d follows=0c; after 10s", "nothing"},
		{"not during a hand-over", "3x2; 0c ousted podless; 0a writes-paused; after 10s", "nothing"},
		{"not while its shard lacks a copy", "3x2; 0b ousted podless; after 10s", "nothing"},
		{"unless it is none", "3x2; 0b ousted podless unlinked; after 10s", "ShutDown"},
		{"or its shard is closing", "3x2; 3a keys=0; 3b ousted podless; after 10s", "ShutDown"},
	})
}

func TestARemovedServerThatReturnsIsShutDown(t *testing.T) {
	expectRule(t, "shut-out", []row{
		{"if it is on record", "3x2; 0c stranger; timer removed/0c 10.0.0.2:6379 0 1m", "ShutDown: node 0c was replaced"},
		{"at that address", "3x2; 0c stranger; timer removed/0c 10.0.0.9:6379 0 1m", "nothing"},
		{"under that ID", "3x2; 0c stranger; timer removed/0d 10.0.0.2:6379 0 1m", "nothing"},
		{"which gossip does not show of one that announces a port", "3x2; 0c stranger at-a-port; timer removed/0c 10.0.0.2:6379 0 1m", "ShutDown: node 0c was replaced"},
		{"an address that cannot be read is none", "3x2; 0c stranger at-a-port; timer removed/0c nowhere 0 1m", "nothing"},
		{"within a week", "3x2; 0c stranger; timer removed/0c 10.0.0.2:6379 0 200h", "nothing"},
		{"not if it is failing", "3x2; 0c hung stranger; timer removed/0c 10.0.0.2:6379 0 1m", "nothing"},
		{"not while slots are unserved", "3x2; 0c stranger; 1a dead; timer removed/0c 10.0.0.2:6379 0 1m", "nothing"},
		{"not if it has a replica", "3x2; 0c stranger; 0b follows=0c; timer removed/0c 10.0.0.2:6379 0 1m", "nothing"},
		{"other timers are not records of removal", "3x2; timer other - 1 1m", "nothing []"},
	})
}

func TestRemovalIsRecordedIfTheServerMayRun(t *testing.T) {
	expectRule(t, "remove-dead+give-up-lost+shut-out", []row{
		{"its pod is merely gone", "3x2; 0b pod-gone", "Remove: ...[keeps removed/0b]"},
		{"its process has ended", "3x2; 0b dead", "Remove: ...[]"},
		{"it was retired", "3x2; 0b pod-gone leaving", "Remove: ...[]"},
		{"it was retired, on a silent Node", "3x2; 0b lost leaving", "Remove: ...keeps removed/0b]"},
		{"it never answered", "3x2; 0b pod-gone never-answered", "Remove: ...[]"},
	})
}

func TestTakeBack(t *testing.T) {
	expectRule(t, "take-back", []row{
		{"one that proves itself, before all else", "3x2; stray proven", "TakeBack: ...[halts"},
		{"one that is defunct is cleared away", "1x1; 0a starting; stray defunct", "ClearAway: ...[]"},
		{"one that is unproven keeps a cluster from forming", "1x1; 0a starting; stray unproven", "blocked: ...[halts"},
		{"and is kept from the clients of one that runs", "3x2; stray unproven", "Unlist"},
		{"once", "3x2; stray unproven unlisted", "blocked"},
	})
}

func TestRetireSurplus(t *testing.T) {
	expectRule(t, "retire-surplus", []row{
		{"the youngest", "3x2; 0c there", "Retire: 0c retires"},
		{"never a second primary's copy of its slots", "1x2; 0c there; 0a owns=0-9999; 0d owns=10000-16383", "Retire: 0c retires"},
		{"one that is empty needs no successor", "3x2; 0b unlinked; 0c syncing zone=zone-b", "Retire: 0c is withdrawn"},
		{"not during a hand-over", "3x2; 0c syncing; 0a writes-paused", "polls: shard 0 is being handed over"},
		{"not while the others are too few", "3x2; 0b,0c unlinked", "waits: ... stays until"},
		{"not while the primary is going", "3x2; 0c,0d there; 0a ousted", "waits: ... stays until"},
		{"not while it may hold slots that are in dispute", "3x2; shards 4; 3a keys=0; 3b,3c there; 0a owns=1-5461; 1a credits=0a:0-5461", "waits: ... stays until"},
		{"not the successor in a paused roll", "3x2; new-image; paused; 0c as-wished", "nothing"},
		{"unless it is empty", "3x2; new-image; paused; 0c syncing as-wished", "Retire: 0c is withdrawn"},
		{"or nobody paused", "3x2; new-image; bad-certificate; 0c as-wished", "Retire"},
		{"or there is no roll", "3x2; paused; 0c there", "Retire"},
	})
}

func TestADisplacedMemberGoesOnceItHasASuccessor(t *testing.T) {
	expectRule(t, "drain-node", []row{
		{"a replica retires", "3x2; 0b cordoned; 0c there", "Retire: 0b retires"},
		{"in a paused roll too", "3x2; new-image; paused; 0b cordoned; 0c there", "Retire: 0b retires"},
		{"not one that was a copy a moment ago, of a shard with no keys", "3x2; 0a keys=0; 0b cordoned demoted keys=0; 0c syncing", "waits: shard 0: 0b stays until"},
		{"one that has led and holds nothing needs no successor", "3x2; 0b cordoned owns= keys=0; 0c syncing", "Retire: 0b is withdrawn"},
		{"an empty one goes first", "3x2; 0b cordoned; 0c syncing cordoned", "Retire: 0c is withdrawn"},
		{"though another would leave more zones", "3x2; 0b cordoned zone=zone-a; 0c syncing cordoned", "Retire: 0c is withdrawn"},
		{"a replica goes before a primary whose zone cannot stay", "3x2; new-image; zones zone-b zone-c; 0b cordoned; 0c as-wished", "Retire: 0b retires"},
		{"not while its zone is needed", "3x2; 0b cordoned; 0c zone=zone-a; 0d syncing zone=zone-b", "waits"},
		{"a primary hands over", "3x2; 0a cordoned; 0c there", "HandOver"},
		{"whatever its successor has room for", "3x2; new-memory 64Mi; 0a cordoned limit=1Gi holds=500Mi; 0b,0c as-wished", "HandOver"},
		{"if it answers", "3x2; 0c there; 0a cordoned hidden", "waits"},
		{"so does one with no slots", "3x2; shards 4; 3a,3b,3c keys=0; 3a cordoned", "HandOver"},
		{"before there are any slots, it just goes", "1x1; forming; 0a cordoned; 0b fresh", "Retire: 0a is withdrawn"},
		{"not if others credit it with them", "1x1; 0a owns= keys=0 cordoned; 0b fresh credits=0a:0-16383", "waits"},
		{"not once some have been assigned", "2x1; forming; 1a owns=0-99; 0a cordoned; 0b fresh", "waits"},
	})
}

func TestAnOutdatedPrimaryHandsOver(t *testing.T) {
	expectRule(t, "roll", []row{
		{"after an empty replica has gone", "3x2; shards 4; new-image; 3a keys=0 cordoned; 3b syncing; 3c as-wished", "Retire: 3b is withdrawn"},
		{"to its successor", "3x2; new-image; 0b,0c as-wished", "HandOver"},
		{"not if the data would not fit there", "3x2; new-memory 64Mi; 0a limit=1Gi holds=500Mi; 0b,0c as-wished", "waits"},
	})
}

func TestRemoveShard(t *testing.T) {
	expectRule(t, "remove-shard", []row{
		{"one that has no slots", "3x1; 3a keys=0", "Retire: no slot is left on shard 3"},
		{"not one that has", "3x1; shards 2", "nothing"},
		{"not while a member credits it with some", "3x1; 3a keys=0; 1a credits=3a:0-99", "polls"},
		{"unless that member is failed", "3x1; 3a keys=0; 1a credits=3a:0-99 failed", "Retire"},
		{"a member need not know it", "3x1; 3a keys=0; 1a forgot=3a", "Retire"},
		{"not while it does not answer", "3x1; 3a keys=0 hidden", "polls"},
		{"not while slots are on their way to it", "3x1; 3a keys=0; 0a sends=3a:0-99", "polls"},
		{"not while a slot is open", "3x1; 3a keys=0; 0a open-slot=5", "polls"},
		{"not while changes are held", "3x1; 3a keys=0; paused", "blocked"},
		{"unless the cluster has yet to form", "3x1; paused; forming; 3a fresh", "Retire"},
	})
}
