package plan

import "testing"

func TestGrowPrimary(t *testing.T) {
	expectRule(t, "grow-primary", []row{
		{"one that has to fork gets its successor's memory", "1x2; new-memory 1Gi; 0a limit=100Mi holds=70Mi; 0b syncing", "Grow"},
		{"or that has to give slots", "1x1; new-memory 1Gi; shards 2; 1a keys=0; 0a limit=100Mi holds=70Mi", "Grow"},
		{"or whose syncs have failed", "1x2; new-memory 1Gi; 0a limit=100Mi holds=1Mi; 0b syncing; timer full-sync/0 - 1 1s", "Grow"},
		{"not one that has room", "1x2; new-memory 1Gi; 0a limit=100Mi holds=1Mi; 0b syncing", "nothing"},
		{"or need not fork", "1x2; new-memory 1Gi; 0a limit=100Mi holds=70Mi", "nothing"},
		{"or has as much already", "1x2; new-memory 100Mi; 0a limit=100Mi holds=70Mi; 0b syncing", "nothing"},
		{"or has no limit", "1x2; new-memory 1Gi; 0a holds=70Mi; 0b syncing", "nothing"},
		{"or is not outdated", "1x2; new-memory 1Gi; 0a as-wished limit=100Mi holds=70Mi; 0b syncing", "nothing"},
		{"or does not answer", "1x2; new-memory 1Gi; 0a limit=100Mi holds=70Mi hidden; 0b syncing", "nothing"},
		{"or is going", "1x2; new-memory 1Gi; 0a limit=100Mi holds=70Mi ousted; 0b syncing", "nothing"},
		{"not with nothing to build from", "1x2; nothing-to-build-from", "nothing"},
	})
}

func TestGuardMemory(t *testing.T) {
	expectRule(t, "guard-memory", []row{
		{"a sync that would pass the limit is stopped", "1x2; 0a limit=100Mi holds=99Mi forking; 0b syncing", "StopSync"},
		{"a fork that is no sync is not", "1x2; 0a limit=100Mi holds=99Mi forking; 0b fresh", "nothing"},
		{"none is started with no room to fork", "1x2; 0a limit=100Mi holds=99Mi; 0b syncing", "blocked: ... has no room for a sync"},
		{"which is no news while an export runs", "1x2; 0a limit=100Mi holds=99Mi exporting; 0b syncing", "nothing"},
		{"or if no sync is needed", "1x2; 0a limit=100Mi holds=99Mi", "nothing"},
		{"or the primary does not answer", "1x2; 0a limit=100Mi holds=99Mi hidden; 0b syncing", "nothing"},
		{"a last copy that is going may sync at any cost", "1x2; 0a limit=100Mi holds=99Mi forking ousted; 0b syncing", "nothing"},
		{"not if there is another", "1x3; 0a limit=100Mi holds=99Mi forking ousted; 0b syncing", "StopSync"},
		{"a sync is watched closely", "1x2; 0a limit=100Mi; 0b syncing", "nothing [vigilant"},
		{"not with no limit", "1x2; 0b syncing", "nothing [keeps"},
		{"not while it is held back", "1x2; 0a limit=100Mi; 0b syncing; timer full-sync/0 - 1 1s", "blocked: ...[keeps"},
		{"unless the last one still runs", "1x2; 0a limit=100Mi forking; 0b syncing; timer full-sync/0 - 1 1s", "blocked: ...[vigilant"},
		{"a pod with no limit is told of its buffer", "1x2; 0b syncing; timer full-sync/0 - 1 1s", "blocked: ... client-output-buffer-limit"},
		{"an export that would pass the limit is stopped", "2x1; 0a limit=100Mi holds=99Mi exporting sends=1a:5", "CancelMigrations: ... for the sake of 0a"},
		{"once", "2x1; 0a limit=100Mi holds=99Mi exporting sends=1a:5 sends=1a:6", "CancelMigrations: the migration of slots 5 is stopped for the sake of 0a: with 99 MiB of data and 0 KiB of writes a second it would need 99 MiB, of a limit of 100 MiB ["},
		{"whichever kind of fork it shows", "2x1; 0a limit=100Mi holds=99Mi forking sends=1a:5", "CancelMigrations"},
		{"so is one that would take its receiver over", "2x1; 0a sends=1a:5; 1a limit=100Mi holds=99Mi", "CancelMigrations: ... for the sake of 1a"},
		{"the giver is named first", "2x1; 0a,1a limit=100Mi holds=99Mi; 0a exporting sends=1a:5", "CancelMigrations: ... for the sake of 0a"},
		{"not one whose receiver is merely full", "2x1; 0a sends=1a:5; 1a limit=100Mi holds=80Mi", "nothing"},
		{"or does not answer", "2x1; 0a sends=1a:5; 1a limit=100Mi holds=99Mi hidden", "nothing"},
	})
}

func TestAReplicaThatIsFarBehindIsNoted(t *testing.T) {
	expectRule(t, "guard-memory", []row{
		{"by bytes", "1x2; 0a offset=20Mi", "nothing [keeps behind/0b]"},
		{"or by time with no link", "1x2; 0a offset=5; 0b unlinked; after 5s", "nothing [keeps behind/0b"},
		{"or with a link that has fallen silent", "1x2; 0a offset=5; 0b silence=9s suspects=0a; after 5s", "nothing [keeps behind/0b"},
		{"not a moment without", "1x2; 0a offset=5; 0b unlinked", "nothing [keeps cut/0b"},
		{"not one that lacks nothing", "1x2; 0b unlinked; after 5s", "nothing [keeps full-sync/0]"},
		{"not a link that is merely quiet", "1x2; 0a offset=5; 0b silence=9s; after 5s", "nothing []"},
		{"or a primary that is merely suspected", "1x2; 0a offset=5; 0b suspects=0a; after 5s", "nothing []"},
		{"not against a primary that does not answer", "1x2; 0a offset=20Mi hidden", "nothing []"},
		{"not one that has no copy", "1x2; 0a offset=20Mi; 0b syncing", "nothing [keeps full-sync/0]"},
		{"or follows another", "2x2; 0a offset=20Mi; 0b follows=1a", "nothing []"},
		{"its promotion is a loss", "1x2; 0a promoted-at=5; timer behind/0a 100 0 1s", "nothing [loses 0-16383"},
		{"not if it had caught up", "1x2; 0a promoted-at=100; timer behind/0a 100 0 1s", "nothing []"},
		{"or does not say where it stood", "1x2; timer behind/0a 100 0 1s", "nothing []"},
		{"the note stays while it does not answer", "1x2; 0a hidden promoted-at=5; timer behind/0a 100 0 1s", "nothing [keeps behind/0a]"},
		{"or is not the primary", "1x2; 0a dead; timer behind/0b 100 0 1s", "nothing [keeps behind/0b]"},
	})
}
