package plan

import "testing"

func TestMeet(t *testing.T) {
	expectRule(t, "meet", []row{
		{"a newcomer is introduced", "3x2; 0c fresh alone", "Meet: introduce 0c"},
		{"not before it has its password", "3x2; 0c fresh alone unprepared", "nothing"},
		{"not if it is going", "3x2; 0c fresh alone ousted", "nothing"},
		{"or does not answer", "3x2; 0c fresh alone hidden", "nothing"},
		{"a primary is, though it is going", "3x2; 0a ousted; 0c fresh forgot=0a", "Meet: introduce 0c"},
		{"an older member calls one that knows it", "3x2; 0a forgot=0c", "Meet: introduce 0a"},
		{"a stranger does not make up for a member", "3x2; 1c stranger; 0c fresh forgot=0a", "Meet: introduce 0c"},
		{"nobody meets before the first slots are assigned", "2x1; forming; 0a owns=0-99; 1a alone", "nothing"},
		{"or while all are lost", "1x2; 0a dead forgotten; 0b fresh alone; 0c fresh", "nothing"},
		{"they do while some are", "3x2; 0a owns=1-5461; 0c fresh alone", "Meet"},
		{"two newcomers wait for a migration", "3x1; 0a sends=1a:5; 0b,0c fresh current-epoch=0; 0c forgot=0b; 0b forgot=0c", "nothing"},
		{"unless the younger has heard of an epoch", "3x1; 0a sends=1a:5; 0b,0c fresh; 0b current-epoch=0; 0c forgot=0b; 0b forgot=0c", "Meet"},
		{"or the older has", "3x1; 0a sends=1a:5; 0b,0c fresh; 0c current-epoch=0 forgot=0b; 0b forgot=0c", "Meet"},
		{"a meeting that was just tried is not repeated", "3x2; 0c fresh forgot=0a; timer meet x 1 0s", "polls: 0c has yet to meet 0a"},
		{"but a new member need not wait for that", "3x2; 0c fresh alone; timer meet x 1 0s", "Meet"},
	})
}

func TestSpreadSlotMap(t *testing.T) {
	expectRule(t, "spread-slot-map", []row{
		{"a primary tells a member that lacks its slots", "3x2; 1b credits=0a:", "Meet: tell every member which slots belong to 0a ["},
		{"not one that has yet to meet it", "3x2; 1b forgot=0a", "nothing"},
		{"or that it has yet to meet", "3x2; 1b credits=0a:; 0a forgot=1b", "nothing"},
		{"or that suspects it", "3x2; 1b credits=0a: suspects=0a", "nothing"},
		{"or is going", "3x2; 1b credits=0a: ousted", "nothing"},
	})
}

func TestAttach(t *testing.T) {
	expectRule(t, "attach", []row{
		{"a newcomer follows its primary", "3x2; 0c fresh", "Attach: 0c follows 0a"},
		{"not while that is down", "3x2; 0c fresh; 0a hidden", "nothing"},
		{"not in a shard that is closing", "3x1; 3a keys=0; 3b fresh", "nothing"},
		{"a shard that has slots to give still heals", "3x1; shards 2; 2b fresh", "Attach"},
		{"not in a slotless shard while slots have no owner", "3x1; shards 4; 3a keys=0; 3b fresh; 0a owns=1-5461", "nothing"},
		{"not one that does not answer", "3x2; 0c fresh hidden", "nothing"},
		{"not one that claims slots", "3x2; 0c owns=0-99 epoch=0 keys=0", "polls: 0c has yet to learn"},
		{"or has not met its primary", "3x2; 0c fresh forgot=0a", "polls: 0c has yet to learn"},
		{"or takes it for a replica", "3x2; 0c fresh thinks-replica=0a", "polls: 0c has yet to learn"},
		{"not before it has its password", "3x2; 0c fresh unprepared", "polls: 0c has yet to learn"},
		{"and the primary has", "3x2; 0c fresh; 0a unprepared", "polls: 0c has yet to learn"},
		{"not one with keys of its own", "3x2; 0c owns=", "polls: 0c holds keys"},
		{"not a copy, to a primary that has no slots", "3x1; shards 4; 3a keys=0; 3b follows=0a", "polls: 3b holds keys"},
		{"a replica gets time to follow by itself", "3x2; 0b follows=1a", "polls: 0b has yet to follow"},
		{"and is then told", "3x2; 0b follows=1a; after 3s", "Attach"},
		{"but not an empty one while its primary is taken for failed", "3x2; 0b follows=1a keys=0; 0a failed; after 3s", "polls: 0b is empty"},
		{"a copy is told all the same", "3x2; 0b follows=1a; 0a failed; after 3s", "Attach"},
		{"and a newcomer, which cannot stand", "3x2; 0c fresh; 0a failed", "Attach"},
		{"and an empty one when it is not", "3x2; 0b follows=1a keys=0; after 3s", "Attach"},
		{"though it is not ready", "3x2; 0b follows=1a unready; after 3s", "Attach"},
		{"as is one that dials another address", "3x2; 0b dials=1a; after 3s", "Attach"},
		{"or that follows another node at the right one", "3x2; 0b follows=1a dials=0a; after 3s", "Attach"},
		{"a newcomer waits until it is ready", "3x2; 0c fresh unready", "polls: 0c is not ready"},
		{"unless some primary is down", "3x2; 0c fresh unready; 1a dead", "Attach"},
		{"or its own is going", "3x2; 0c fresh unready; 0a ousted", "Attach"},
		{"a long sync from a newer version is suspect", "3x2; 0c syncing version=9.0.3; after 1m", "blocked: ... newer snapshot format"},
		{"a short one is not", "3x2; 0c syncing version=9.0.3", "polls: 0c is syncing"},
		{"nor is one from the same version", "3x2; 0c syncing; after 1m", "polls: 0c is syncing"},
		{"nor one of a version that cannot be read", "3x2; 0c syncing version=odd; after 1m", "polls: 0c is syncing"},
		{"on either side", "3x2; 0c syncing; 0a version=odd; after 1m", "polls: 0c is syncing"},
	})
}

func TestTune(t *testing.T) {
	expectRule(t, "tune", []row{
		{"a newcomer gets its password", "3x2; 0c fresh unprepared", "Tune: give the replication password"},
		{"not while it loads", "3x2; 0c unprepared loading", "nothing"},
		{"not if it does not answer", "3x2; 0c unprepared hidden", "nothing"},
		{"or is unwanted", "3x2; 3a fresh alone unprepared", "nothing"},
		{"one that is merely the last of its shard is not", "3x2; 3a fresh alone unprepared ousted", "Tune"},
		{"not while a replica would sync from it by mistake", "3x2; 0a dead; 1c fresh unprepared address-of=0a", "polls: 1c has the address"},
		{"an empty one would, for the slots that it follows", "3x2; 0a dead; 0b syncing; 1c fresh unprepared address-of=0a", "polls: 1c has the address"},
		{"one with keys would, though it has forgotten whom it follows", "3x2; 0a dead; 0b forgot=0a; 1c fresh unprepared address-of=0a", "polls: 1c has the address"},
		{"an empty one that has forgotten has nothing to lose", "3x2; 0a dead; 0b syncing forgot=0a; 1c fresh unprepared address-of=0a", "Tune"},
		{"nor has one whose primary had no slots", "3x1; 3a dead; 3b syncing; 1c fresh unprepared address-of=3a", "Tune"},
		{"a member that follows it makes no mistake", "3x2; 0a unprepared", "Tune"},
		{"a lost shard may have such a replica", "3x2; 0a,0b lost; 1c fresh unprepared address-of=0a", "polls: 1c has the address"},
		{"so may an abandoned one, until another newcomer has its slots", "3x2; 0a,0b lost; 0c fresh unprepared address-of=0a; 0d fresh; after 3m", "polls: 0c has the address"},
		{"the only newcomer has to take them", "3x2; 0a,0b lost; 0c fresh unprepared address-of=0a; after 3m", "Tune"},
		{"one of a shard that serves does not", "3x2; 0a,0b lost; 1c fresh unprepared address-of=0a; after 3m", "polls: 1c has the address"},
		{"unless that has no slots, and may be given these", "3x2; shards 4; 0a,0b lost; 3a keys=0; 3b fresh unprepared address-of=0a; after 3m", "Tune"},
		{"nobody dials a primary that had no replica", "3x1; 0a lost; 0b fresh unprepared address-of=0a; 0c fresh; after 3m", "Tune"},
		{"or a replica's address", "3x2; 0a,0b lost; 0c fresh unprepared address-of=0b; 0d fresh; after 3m", "Tune"},
		{"a newcomer that has yet to start can take none", "3x2; 0a,0b lost; 0c fresh unprepared address-of=0a; 0d starting; after 3m", "Tune"},
		{"a member that never replicated dials nobody", "3x1; 0a lost; 0b fresh lost; 0c fresh unprepared address-of=0a; 0d fresh; after 3m", "Tune"},
		{"at that address only", "3x2; 0a,0b lost; 1c fresh unprepared", "Tune"},
		{"not of a member that never replicated", "3x2; 0a,0b lost; 0c fresh lost; 1c fresh unprepared address-of=0c", "Tune"},
		{"a member that has its password is past that", "3x2; 0a dead; 1c address-of=0a", "nothing"},
		{"I/O threads come back when no slots move", "3x2; 0a configured=io-threads:4", "Tune: set io-threads"},
		{"not while a primary is down", "3x2; 0a configured=io-threads:4; 1a hidden", "nothing"},
		{"a number that cannot be read is left alone", "1x1; shards 2; 1a keys=0; 0a configured=io-threads:x set=io-threads:4", "nothing"},
		{"at rest too", "1x1; 0a configured=io-threads:x", "nothing"},
		{"names are used once all resolve", "1x2; named; 0a,0b has-hostname", "Tune: set cluster-preferred-endpoint-type"},
		{"not while one is unknown", "1x2; named; 0a has-hostname", "polls: the name of 0b"},
		{"or a replica is not ready", "1x2; named; 0a,0b has-hostname; 0b unready", "polls: the name of 0b"},
		{"or a primary is not", "1x2; named; 0a,0b has-hostname; 0a unready", "polls: the name of 0a"},
		{"a newcomer need not be", "1x2; named; 0b fresh unready; 0a,0b has-hostname", "Tune"},
		{"nor a member that is down", "1x2; named; 0a has-hostname; 0b hidden", "Tune"},
		{"once in use, they stay", "1x2; named; 0a,0b set=cluster-preferred-endpoint-type:hostname", "nothing"},
		{"a receiver evicts again once its slots have come", "3x1; 0a configured=maxmemory-policy:allkeys-lru set=maxmemory-policy:noeviction", "Tune: set maxmemory-policy"},
		{"not before", "3x1; 0a configured=maxmemory-policy:allkeys-lru set=maxmemory-policy:noeviction; 1a sends=0a:6000", "polls: 0a evicts nothing"},
		{"not while it is over maxmemory", "3x1; 0a configured=maxmemory-policy:allkeys-lru set=maxmemory-policy:noeviction set=maxmemory:786432 limit=1Mi holds=2Mi", "blocked: 0a holds"},
		{"which may be keys that it is still freeing", "3x1; 0a configured=maxmemory-policy:allkeys-lru set=maxmemory-policy:noeviction set=maxmemory:786432 limit=1Mi holds=2Mi freeing", "polls: 0a evicts nothing"},
		{"freeing holds nothing up below maxmemory", "3x1; 0a configured=maxmemory-policy:allkeys-lru set=maxmemory-policy:noeviction set=maxmemory:786432 limit=1Mi holds=1Ki freeing", "Tune"},
		{"or with none", "3x1; 0a configured=maxmemory-policy:allkeys-lru set=maxmemory-policy:noeviction holds=2Mi freeing", "Tune"},
		{"a cache that never evicts is not held up at all", "3x1; 0a set=maxmemory-policy:noeviction; 1a sends=0a:6000", "nothing"},
		{"nor one that may", "3x1; 0a configured=maxmemory-policy:allkeys-lru set=maxmemory-policy:allkeys-lru; 1a sends=0a:6000", "nothing"},
		{"a limit from the namespace sets maxmemory", "1x2; 0a limit=100Mi holds=10Mi set=maxmemory:0", "Tune: set maxmemory"},
		{"not if the member has outgrown it", "1x2; 0b limit=100Mi holds=90Mi set=maxmemory:0", "nothing"},
		{"or its primary has", "1x2; 0a holds=90Mi; 0b limit=100Mi set=maxmemory:0", "nothing"},
		{"or may have", "1x2; 0a hidden; 0b limit=100Mi set=maxmemory:0", "nothing"},
		{"unless eviction is allowed", "1x2; annotated allow-eviction true; 0b limit=100Mi holds=90Mi set=maxmemory:0", "Tune: set maxmemory"},
		{"a maxmemory that was changed by hand is put back", "1x2; 0b limit=100Mi holds=90Mi set=maxmemory:5", "Tune: set maxmemory"},
	})
}

func TestTryACL(t *testing.T) {
	expectRule(t, "try-acl", []row{
		{"new users are tried on one member of each version", "1x3; new-users; 0c version=9.0.3", "AcceptACL: ... tried on 0a, 0c ["},
		{"that answers, stays and is not loading", "1x4; new-users; 0a hidden; 0b ousted; 0c loading", "AcceptACL: ... tried on 0d ["},
		{"not users that the menu finds fault with", "1x1; new-users bad", "nothing"},
		{"not before the Secrets are there", "1x1; new-users; no-secrets", "nothing"},
	})
}

func TestLoadACL(t *testing.T) {
	expectRule(t, "load-acl", []row{
		{"a member with another file loads it", "1x2; 0b old-acl; after 1s", "LoadACL"},
		{"once its kubelet has had a moment", "1x2; 0b old-acl", "waits"},
		{"not one that is going", "1x2; 0b old-acl ousted", "nothing"},
	})
}

func TestRegainAccess(t *testing.T) {
	expectRule(t, "regain-access", []row{
		{"a member that refuses the operator loads the file", "1x2; 0b locked-out; after 1s", "RegainAccess"},
		{"not one that is going", "1x2; 0b locked-out ousted", "nothing"},
	})
}
