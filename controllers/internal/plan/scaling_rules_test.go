package plan

import "testing"

func TestSlotsMoveOnceBothEndsAreReady(t *testing.T) {
	expectRule(t, "move-slots", []row{
		{"as they are here", "2x2; shards 3; 2a keys=0; 2b there", "MoveSlots"},
		{"the receiver has its replicas", "2x2; shards 3; 2a keys=0; 2b syncing", "polls: shard 2 takes slots once"},
		{"the giver has", "2x2; shards 3; 2a keys=0; 2b there; 0b,1b syncing", "polls: shard 0 gives slots once its replicas are synced"},
		{"but for one that is going", "1x2; shards 2; 1a keys=0; 1b there; 0b unlinked ousted", "MoveSlots"},
		{"or cannot start", "1x2; shards 2; 1a keys=0; 1b there; 0b wont-pull", "MoveSlots"},
		{"none of the giver's may have been elected", "1x2; shards 2; 1a keys=0; 1b there; 0b cut-off", "polls: shard 0 gives slots once its silent replica"},
		{"one that the giver hears has not", "1x2; shards 2; 1a keys=0; 1b there; 0b hidden", "MoveSlots"},
		{"nor has one that answers", "1x2; shards 2; 1a keys=0; 1b there; 0b suspected", "MoveSlots"},
		{"nor one that never replicated", "1x2; shards 2; 1a keys=0; 1b there; 0c fresh cut-off", "MoveSlots"},
		{"the giver is not going", "1x1; shards 2; 1a keys=0; 0a ousted", "polls: shard 0 or 1 is being handed over"},
		{"nor is the receiver", "2x2; 0a owns=0-9999; 1a owns=10000-16383 ousted; 1c there", "polls: shard 0 or 1 is being handed over"},
		{"neither is handing over", "1x1; shards 2; 1a keys=0; 0a writes-paused", "polls: shard 0 or 1 is being handed over"},
		{"or has just been told to", "1x1; shards 2; 1a keys=0; timer hand-over/1 1a 1 1s", "polls: shard 0 or 1 is being handed over"},
		{"an order to an earlier primary does not count", "1x1; shards 2; 1a keys=0; timer hand-over/1 1z 1 1s", "MoveSlots"},
		{"nor does an old one", "1x1; shards 2; 1a keys=0; timer hand-over/1 1a 1 9s", "MoveSlots"},
		{"the giver knows the receiver", "1x1; shards 2; 1a keys=0; 0a forgot=1a", "polls: ... not in touch"},
		{"as a primary", "1x1; shards 2; 1a keys=0; 0a thinks-replica=1a", "polls: ... not in touch"},
		{"and is known to it", "1x1; shards 2; 1a keys=0 forgot=0a", "polls: ... not in touch"},
		{"the giver does not suspect it", "1x1; shards 2; 1a keys=0; 0a suspects=1a", "polls: ... not in touch"},
		{"nor is suspected", "1x1; shards 2; 1a keys=0 suspects=0a", "polls: ... not in touch"},
		{"the giver is not failed", "1x1; shards 2; 1a keys=0; 0a failed", "polls: ... not in touch"},
		{"the receiver is not failed in another's view", "1x2; shards 2; 1a keys=0; 1b there; 0b condemns=1a", "polls: ... not in touch"},
		{"nor is the giver", "1x2; shards 2; 1a keys=0; 1b condemns=0a", "polls: ... not in touch"},
		{"the giver has listed its functions", "1x1; shards 2; 1a keys=0; 0a unweighed", "polls: ... did not list"},
		{"and the receiver", "1x1; shards 2; 1a keys=0 unweighed", "polls: ... did not list"},
		{"the receiver is ready", "1x1; shards 2; 1a keys=0 unready", "polls: 1a is not ready"},
		{"knows the slot map", "1x1; shards 2; 1a keys=0 credits=0a:0-99", "polls: 1a is not ready"},
		{"has its password", "1x1; shards 2; 1a keys=0 unprepared", "polls: 1a is not ready"},
		{"and finds the cluster up", "1x1; shards 2; 1a keys=0 cluster-down", "polls: 1a is not ready"},
		{"no other primary has the giver's epoch", "1x1; shards 2; 1a keys=0 epoch=1", "polls: the primaries have yet to agree"},
		{"or could come to take it", "1x1; shards 2; 0a epoch=15; 1a keys=0 current-epoch=3", "polls: the primaries have yet to agree"},
		{"a member that has met nobody cannot", "1x1; shards 2; 0a epoch=15; 1a keys=0; 1b fresh alone current-epoch=0", "MoveSlots"},
		{"the giver runs one I/O thread", "1x1; shards 2; 1a keys=0; 0a set=io-threads:4", "polls: slots move once"},
		{"and the receiver", "1x1; shards 2; 1a keys=0 set=io-threads:4", "polls: slots move once"},
		{"the giver has room to fork", "1x1; shards 2; 1a keys=0; 0a limit=100Mi holds=99Mi", "blocked: 0a has no room to send slots"},
		{"another giver need not wait for that", "2x1; shards 3; 2a keys=0; 0a limit=100Mi holds=99Mi", "MoveSlots"},
		{"a wait that polling cannot end is not polled", "1x2; shards 2; 1a keys=0; 1b wont-pull", "waits: shard 1 takes slots once"},
		{"nor is one for a shard whose newcomers fail", "1x2; shards 2; 1a keys=0; timer start/1 old-image 1 1s", "waits: shard 1 takes slots once"},
		{"a slot that a silent member had open is not", "1x2; shards 2; 1a keys=0; 1b there; 0b hidden; 1b sees-open=0b", "MoveSlots"},
	})
}

func TestMigrationsAreCancelled(t *testing.T) {
	expectRule(t, "cancel-migration", []row{
		{"not while they are needed", "1x1; shards 2; 1a keys=0; 0a sends=1a:9000", "nothing"},
		{"when the giver has no more to give", "2x1; 0a sends=1a:5", "CancelMigrations: slots 5 no longer need to move"},
		{"when the receiver is to go", "2x1; 0a owns=0-9999; 1a owns=10000-16383; 2a keys=0; 0a sends=2a:5", "CancelMigrations"},
		{"or is no member", "1x1; shards 2; 1a keys=0; 2a stranger; 0a sends=2a:9000", "CancelMigrations"},
		{"not while a primary is down", "3x1; 2a dead; 0a sends=1a:5", "nothing"},
		{"not while a shard is missing", "2x1; shards 3; 0a sends=1a:5", "nothing"},
		{"not when the slots have arrived", "2x1; 0a sends=1a:9000", "nothing"},
	})
}

func TestAddShard(t *testing.T) {
	expectRule(t, "add-shard", []row{
		{"at the lowest free index", "2x1; shards 3", "AddMembers: ... add shard 2"},
		{"not in the place of one that may return", "2x1; 1a lost forgotten leaving", "nothing"},
		{"not while changes are held", "2x1; shards 3; paused", "blocked: shards stays at 2"},
		{"a hold is no news at the right size", "2x1; paused", "nothing"},
		{"not before the Secrets are there", "2x1; shards 3; no-secrets", "waits: the cluster's Secrets"},
		{"or with a bad certificate and none in force", "2x1; forming; shards 3; no-secrets; bad-certificate", "blocked: no member can be built: the certificate is bad"},
		{"from the new template", "2x1; shards 3; new-image", "AddMembers: ...[builds valkey/valkey:9.1.1"},
		{"from the old if that has failed", "2x1; shards 3; new-image; timer start/2 new-image 1 1m", "AddMembers: ...[builds valkey/valkey:9.1.0"},
		{"or if it replaces a lost shard", "2x1; new-image; 1a dead forgotten", "AddMembers: ...[builds valkey/valkey:9.1.0"},
		{"a forming cluster has lost none", "2x1; forming; shards 3; new-image", "AddMembers: ...[builds valkey/valkey:9.1.1"},
	})
}

func TestAssignSlots(t *testing.T) {
	expectRule(t, "assign-slots", []row{
		{"once every member runs", "2x2; forming", "AssignSlots: every member runs, so 16384 slots go to 0a, 1a"},
		{"and answers", "2x2; forming; 1b hidden", "nothing"},
		{"and has its password", "2x2; forming; 1b unprepared", "nothing"},
		{"and every shard has its members", "2x2; forming; 1b ousted", "nothing"},
		{"and a primary", "2x2; forming; 0a owns=0-8191; 1a,1b starting", "nothing"},
		{"once begun, it does not wait for a replacement", "2x2; forming; 0a owns=0-8191; 1b starting", "AssignSlots: ... go to 1a"},
		{"or for a missing member", "2x2; forming; 0a owns=0-8191; 1b ousted", "AssignSlots: ... go to 1a"},
		{"but still for one that runs", "2x2; forming; 0a owns=0-8191; 1b unprepared", "nothing"},
	})
}

func TestMakeRoom(t *testing.T) {
	expectRule(t, "make-room", []row{
		{"data that would not fit stops a scale-in", "2x1; shards 1; 0a,1a limit=100Mi holds=50Mi", "blocked: shard 0 would not fit"},
		{"and a roll", "1x1; new-memory 64Mi; 0a limit=1Gi holds=500Mi", "blocked: shard 0 would not fit"},
		{"a roll down from no limit too", "1x1; new-memory 64Mi; 0a holds=500Mi", "blocked: shard 0 would not fit"},
		{"not one that has room", "1x1; new-memory 64Mi; 0a limit=1Gi holds=5Mi", "nothing"},
		{"or that gives as much as before", "1x1; new-memory 64Mi; 0a limit=64Mi holds=48Mi", "nothing"},
		{"nothing is said while changes are held", "2x1; shards 1; accepted; paused; 0a,1a limit=100Mi holds=50Mi", "nothing"},
		{"or while slots move", "2x1; shards 1; 0a,1a limit=100Mi holds=50Mi; 1a sends=0a:9000", "nothing"},
		{"or of a primary that does not answer", "1x2; new-memory 64Mi; 0a limit=1Gi holds=500Mi hidden", "nothing"},
		{"keys are evicted if that is allowed", "2x1; shards 1; annotated allow-eviction true; 0a,1a limit=100Mi holds=50Mi", "Evict"},
		{"and an eviction under way is waited for", "2x1; shards 1; annotated allow-eviction true; 0a,1a limit=100Mi holds=50Mi set=maxmemory:1000", "polls: ... is evicting keys"},
	})
}
