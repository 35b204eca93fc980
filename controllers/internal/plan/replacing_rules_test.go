package plan

import "testing"

func TestRestoreReplicas(t *testing.T) {
	expectRule(t, "restore-replicas", []row{
		{"a shard that lacks one gets it", "3x2; 0b dead", "AddMembers: shard 0 lacks 1 member"},
		{"not one that waits for a lost copy", "3x2; 0a,0b lost", "nothing"},
		{"but one that only waits for a second primary's slots", "1x3; 0a owns=0-9999; 0b owns=10000-16383 dead", "AddMembers"},
		{"not one that is closing", "3x2; 3a keys=0", "nothing"},
		{"not before the Secrets are there", "3x2; 0b dead; no-secrets", "waits: the cluster's Secrets"},
		{"a bad certificate stops nothing while a good one is in force", "3x2; 0b dead; bad-certificate", "AddMembers"},
		{"a shard with no member left gets a founder", "3x2; 0a,0b dead", "AddMembers: ...as primary"},
		{"not if it has a newcomer already", "3x2; 0a,0b dead; 0c starting", "AddMembers: ...as replica]"},
		{"or has a primary that is going", "3x1; 0a ousted", "AddMembers: ...as replica]"},
		{"newcomers that keep failing are spaced out", "3x2; 0b dead; timer start/0 old-image 3 1s", "blocked: shard 0: new members keep failing"},
		{"whichever template comes next", "3x2; new-image; 0b dead; timer start/0 old-image 3 1s", "blocked: shard 0: new members keep failing"},
		{"the failures of another template do not count", "3x2; 0b dead; timer start/0 new-image 3 1s", "AddMembers"},
	})
}

func TestStartPods(t *testing.T) {
	expectRule(t, "start-pods", []row{
		{"a member with no pod gets one", "3x2; 0b unborn", "StartPods"},
		{"not one that is retired", "3x2; 0c unborn retired", "nothing"},
		{"or unwanted", "3x2; 3a unborn", "waits"},
		{"not before the Secrets are there", "3x2; 0b unborn; no-secrets", "waits"},
		{"failures stay in status while a member is missing", "3x2; 0b dead; timer start/0 old-image 2 1m", "blocked: shard 0: new members keep failing"},
		{"or is being tried", "3x2; 0b fresh; timer start/0 old-image 2 1m", "blocked: shard 0: new members keep failing"},
		{"or has to be replaced", "3x2; new-image; timer start/0 new-image 2 1m", "blocked: shard 0: new members keep failing"},
		{"those of what last worked too", "3x2; new-image; timer start/0 old-image 2 1m", "blocked: shard 0: new members keep failing"},
		{"not once a successor has joined", "3x2; new-image; 0c as-wished; timer start/0 new-image 2 1m", "nothing"},
		{"not a single one", "3x2; 0b dead; timer start/0 old-image 1 1m", "nothing"},
		{"not those of a template that is no longer wanted", "3x2; 0b dead; timer start/0 new-image 2 1m", "nothing"},
		{"not with nothing to build from", "3x2; 0b dead; nothing-to-build-from; timer start/0 old-image 2 1m", "nothing"},
		{"the record goes once the shard is whole", "3x2; timer start/0 old-image 2 1m", "nothing []"},
		{"it stays for a shard that has yet to be added", "3x2; shards 4; timer start/3 old-image 2 1m", "nothing [keeps start/3]"},
	})
}

func TestDrainNode(t *testing.T) {
	expectRule(t, "drain-node", []row{
		{"a displaced member gets a successor", "3x2; 0b cordoned", "AddMembers: shard 0: a successor for 0b"},
		{"in a paused cluster too", "3x2; 0b cordoned; paused", "AddMembers"},
		{"while another shard is down", "3x2; 0b cordoned; 1a dead", "AddMembers"},
		{"and while slots move", "3x2; 0b cordoned; 1a sends=2a:6000", "AddMembers"},
		{"not in a shard that is closing", "3x1; 3a keys=0 cordoned", "nothing"},
		{"not before the cluster has formed", "3x2; forming; 0b cordoned", "waits"},
		{"not while its primary is down", "3x2; 0b cordoned; 0a hidden", "waits"},
		{"not while its shard lacks a member", "3x3; 0b cordoned; 0c dead", "waits"},
		{"not before the Secrets are there", "3x2; 0b cordoned; no-secrets", "waits"},
		{"not while another shard has a successor", "3x2; 0b cordoned; 1c syncing", "waits"},
		{"unless that cannot start", "3x2; 0b cordoned; 1c wont-pull", "AddMembers"},
		{"or is held", "3x2; 0b cordoned; 1c syncing; paused", "AddMembers"},
		{"a hold does not stop another drain's", "3x2; 0b,1b cordoned; 1c syncing; paused", "waits"},
		{"one that stays unready is displaced", "3x2; 0b unready; after 15s", "AddMembers: ... its pod stays unready"},
		{"as is one whose Node stays silent", "3x2; 0b silent-host; after 15s", "AddMembers: ... stays silent"},
		{"a primary too, though it lacks some of the slot map", "3x2; 0a unready credits=1a:; after 15s", "AddMembers"},
		{"and a replica", "3x2; 0b unready credits=1a:; after 15s", "AddMembers"},
		{"not one that is full", "3x2; 0b unready full; after 15s", "nothing"},
		{"or loading", "3x2; 0b unready loading; after 15s", "nothing"},
		{"or does not answer", "3x2; 0b unready hidden; after 15s", "nothing"},
		{"or is going", "3x2; 0b unready ousted", "nothing"},
	})
}

func TestRoll(t *testing.T) {
	expectRule(t, "roll", []row{
		{"starts with the first shard's replica", "3x2; new-image", "AddMembers: shard 0: a successor for 0b"},
		{"not in a shard that is closing", "3x1; 3a keys=0 other-image", "nothing"},
		{"not while slots are unserved", "3x2; new-image; 1a hidden", "waits: ... since some slots are not served"},
		{"not while a shard is missing", "3x2; new-image; shards 4", "waits: ... since scaling comes first"},
		{"or slots move", "3x2; new-image; 1a sends=2a:6000", "waits: ... since scaling comes first"},
		{"or are about to", "2x1; new-image; shards 3; 2a keys=0", "waits: ... since scaling comes first"},
		{"unless they keep failing to", "2x1; new-image; shards 3; 2a keys=0; timer move-slots - 4 1s", "AddMembers"},
		{"or wait for a member that cannot start", "2x2; new-image; shards 3; 2a keys=0; 2b wont-pull", "AddMembers"},
		{"a stuck successor of a synced receiver does not stop them", "2x1; new-image; shards 3; 2a keys=0 unready; timer start/2 new-image 1 1m", "waits: ... since scaling comes first"},
		{"or a slot is open", "2x1; new-image; shards 3; 2a keys=0; 1a open-slot=9000", "AddMembers"},
		{"not while another shard has a successor", "3x2; new-image; 1c syncing as-wished", "waits"},
		{"not before its shard has healed", "3x2; new-image; 0b unlinked", "waits"},
		{"not before a drain of the same shard", "3x2; new-image; 0b cordoned", "waits"},
		{"not before the Secrets are there", "3x2; new-image; no-secrets", "waits"},
		{"not right after a failure", "3x2; new-image; timer start/0 new-image 3 1s", "blocked"},
	})
}

func TestAnOutdatedSuccessorThatHoldsNothing(t *testing.T) {
	expectRule(t, "drain-node+roll", []row{
		{"is withdrawn from a roll", "3x2; new-image; 0c starting", "Retire: 0c is withdrawn"},
		{"though it would add a zone", "3x2; new-image; 0b zone=zone-a; 0c starting zone=zone-c", "Retire: 0c is withdrawn"},
		{"but not from a drain", "3x2; new-image; 0b cordoned; 0c starting zone=zone-b", "waits: shard 0: 0b stays until its successor is synced"},
	})
}

func TestSpreadZones(t *testing.T) {
	expectRule(t, "spread-zones", []row{
		{"a replica beside its primary moves", "3x2; 0b zone=zone-a", "AddMembers: shard 0: a successor for 0b"},
		{"not with no zone to go to", "3x2; 0b zone=zone-a; zones zone-a", "nothing"},
		{"not on Nodes with no zone", "3x2; 0a,0b zone=", "nothing"},
		{"not in a shard that is to go", "3x2; shards 2; 2b zone=zone-c", "nothing"},
		{"or has a successor", "3x2; 0c zone=zone-a", "nothing"},
		{"not while changes are held", "3x2; 0b zone=zone-a; paused", "nothing"},
		{"or there is nothing to build from", "3x2; 0b zone=zone-a; nothing-to-build-from", "nothing"},
		{"not while another shard has a successor", "3x2; 0b zone=zone-a; 1c syncing", "waits"},
		{"not before its shard has healed", "3x2; 0b zone=zone-a unlinked", "waits"},
		{"not before the Secrets are there", "3x2; 0b zone=zone-a; no-secrets", "waits"},
	})
}

func TestAnOutdatedSuccessorOfADisplacedMember(t *testing.T) {
	expectRule(t, "drain-node+roll", []row{
		{"stays", "3x2; new-image; 0b cordoned; 0c syncing", "waits: shard 0: 0b stays until its successor is synced"},
		{"wherever it is, if the member holds nothing", "3x2; new-image; 0b syncing cordoned; 0c syncing zone=zone-a", "Retire: 0b is withdrawn"},
		{"counts as a failed start if it is of no use", "3x2; new-image; 0b cordoned; 0c syncing zone=zone-a; zones zone-a zone-b", "Retire: 0c is withdrawn...counts start/0"},
	})
}
