package plan

import "testing"

func TestAPrimaryThatIsGoingHandsOver(t *testing.T) {
	expectRule(t, "rescue-primary", []row{
		{"to its replica", "3x2; 0a ousted", "HandOver: shard 0 passes from 0a to 0b"},
		{"even if only its peers reach it", "3x2; 0a ousted hidden", "HandOver"},
		{"not if they do not", "3x2; 0a ousted cut-off; 0b linked", "nothing"},
		{"not if it is dead", "3x2; 0a dead vouched; 0b linked", "nothing"},
		{"not if it is a second primary", "1x2; 0a owns=0-9999; 0c owns=10000-16383 ousted", "nothing"},
		{"not to one that is going too", "3x2; 0a,0b ousted", "waits: ... no synced replica"},
		{"or is not synced", "3x2; 0a ousted; 0b unlinked", "waits: ... no synced replica"},
		{"or is on a silent Node", "3x2; 0a ousted; 0b silent-host", "waits: ... no synced replica"},
		{"or is failed", "3x2; 0a ousted; 0b failed", "waits: ... no synced replica"},
		{"nor while the member that replaced it is silent", "3x3; 0a ousted; 0c hidden last-seen-leading", "polls: ... 0c has replaced its primary"},
		{"unless that has been given up", "3x3; 0a ousted; 0c hidden last-seen-leading leaving", "HandOver"},
		{"or answers as a replica", "3x3; 0a ousted; 0c last-seen-leading", "HandOver"},
		{"a silent replica is no such member", "3x3; 0a ousted; 0c hidden", "HandOver"},
		{"a tie of epochs is not waited for", "3x2; 0a ousted; 0a,1a epoch=1", "HandOver"},
		{"a sibling need not know the replica", "3x3; 0a ousted; 0c forgot=0b zone=zone-b", "HandOver"},
		{"its migration is cancelled first", "3x2; 0a ousted sends=1a:0-99", "CancelMigrations: shard 0 must be handed over now ["},
		{"once", "3x2; 0a ousted sends=1a:0-99 sends=2a:100-199", "CancelMigrations: shard 0 must be handed over now ["},
		{"so is one towards it", "3x2; 0a ousted; 1a sends=0a:6000", "CancelMigrations"},
		{"but not another shard's", "3x2; 0a ousted; 1a sends=2a:6000", "HandOver"},
	})
}

func TestAHandOverWaitsUntilItWouldWork(t *testing.T) {
	expectRule(t, "requested-failover", []row{
		{"as it does at rest", "3x2; annotated failover 0/x", "HandOver"},
		{"for writes to resume", "3x2; annotated failover 0/x; 0a writes-paused", "polls: ... its writes are paused"},
		{"for the replica to catch up", "3x2; annotated failover 0/x; 0a offset=20Mi", "polls: ... it is catching up"},
		{"to know its primary", "3x2; annotated failover 0/x; 0b forgot=0a", "polls: ... does not know the shard's slots"},
		{"and its slots", "3x2; annotated failover 0/x; 0b credits=0a:0-99", "polls: ... does not know the shard's slots"},
		{"and its epoch", "3x2; annotated failover 0/x; 0a epoch=99", "polls: ... epoch has yet to settle"},
		{"for a tie of epochs to be broken", "3x2; annotated failover 0/x; 0a,1a epoch=1", "polls: ... epoch has yet to settle"},
		{"but not one with a primary that is silent", "3x2; annotated failover 0/x; 0a,1a epoch=1; 1a hidden", "HandOver"},
		{"for the primary to know it", "3x2; annotated failover 0/x; 0a forgot=0b", "polls: ... too few primaries know it"},
		{"as a replica", "3x2; annotated failover 0/x; 0a credits=0b:", "polls: ... too few primaries know it"},
		{"for its siblings to", "3x3; annotated failover 0/x; 0c forgot=0b zone=zone-b", "polls: ... too few primaries know it"},
		{"but for one that is not synced", "3x3; annotated failover 0/x; 0c forgot=0b unlinked", "HandOver"},
		{"or is going", "3x3; annotated failover 0/x; 0c forgot=0b ousted", "HandOver"},
		{"for most voters to know it", "3x2; annotated failover 0/x; 1a,2a forgot=0b", "polls: ... too few primaries know it"},
		{"and to be known to it", "3x2; annotated failover 0/x; 0b forgot=1a forgot=2a", "polls: ... too few primaries know it"},
		{"and not suspected by it", "3x2; annotated failover 0/x; 0b suspects=1a suspects=2a", "polls: ... too few primaries know it"},
		{"a voter that only the operator cannot reach counts", "3x2; annotated failover 0/x; 1a,2a hidden", "HandOver"},
		{"one that a third member suspects does not", "3x2; annotated failover 0/x; 1a,2a hidden; 1b suspects=1a suspects=2a", "polls: ... too few primaries know it"},
		{"for its name to resolve", "3x2; named; annotated failover 0/x; 0b unready", "polls: ... its name does not resolve"},
		{"if it has one", "3x2; annotated failover 0/x; 0b unready", "HandOver"},
	})
}

func TestAFailoverRequest(t *testing.T) {
	expectRule(t, "requested-failover", []row{
		{"needs a number", "3x2; annotated failover x/x", "nothing"},
		{"and a token", "3x2; annotated failover 0/", "nothing"},
		{"and a shard that is kept", "3x2; 3a,3b keys=0; annotated failover 3/x", "nothing"},
		{"waits for a primary", "3x2; annotated failover 0/x; 0a dead", "waits: the requested failover waits"},
		{"and for the cluster to form", "3x2; forming; annotated failover 0/x", "waits: the requested failover waits"},
	})
}
