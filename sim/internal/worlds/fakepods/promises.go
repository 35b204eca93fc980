package fakepods

import (
	"cmp"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

// unnoticed is for how long a pass that began before a server died may go on.
const unnoticed = 2 * time.Second

// promise is what a backup or a refill that is under way will have to show once the operator calls it complete.
type promise struct {
	cluster types.NamespacedName
	path    string
	// held is what a backup's cluster held when it began, and evicted how many keys that had evicted by then.
	held    *valkeyfake.Snapshot
	evicted int64
	// slots are those of a restore or a refill.
	slots admin.Slots
}

// Hear takes in a status that the operator has written. It notes when a transfer begins, and
// reports what is missing when one is said to be complete.
func (f *Fleet) Hear(object client.Object) {
	switch object := object.(type) {
	case *v1alpha1.ValkeyBackup:
		f.hearBackup(object)
	case *v1alpha1.ValkeyCluster:
		f.hearRestore(object)
	}
}

func (f *Fleet) hearBackup(backup *v1alpha1.ValkeyBackup) {
	status, key := &backup.Status, types.NamespacedName{Namespace: backup.Namespace, Name: backup.Spec.ClusterRef}
	c, made := f.clientsOf(key), f.promises[backup.UID]
	switch {
	case status.Phase == v1alpha1.BackupRunning && (made == nil || made.path != status.Path):
		held := &valkeyfake.Snapshot{}
		for _, owner := range c.ownersInReach() {
			held.Add(owner.node.Contents().Within(owner.slots))
		}
		f.promises[backup.UID] = &promise{cluster: key, path: status.Path, held: held, evicted: c.evicted}
	case status.Phase == v1alpha1.BackupCompleted && made != nil:
		f.report(world.BackedUp, made, f.storedAt(status.Path).Lacks(made.held))
		delete(f.promises, backup.UID)
	}
}

func (f *Fleet) hearRestore(cluster *v1alpha1.ValkeyCluster) {
	status, key, made := &cluster.Status, client.ObjectKeyFromObject(cluster), f.promises[cluster.UID]
	if t := status.Transfer; t != nil && t.Kind != v1alpha1.TransferBackup {
		f.promises[cluster.UID] = &promise{cluster: key, path: t.Path, slots: slotsOf(cmp.Or(t.Slots, admin.AllSlots().String())), evicted: f.clientsOf(key).evicted}
		return
	}
	if made == nil {
		return
	}
	delete(f.promises, cluster.UID)
	restoring := status.Restore != nil && status.Restore.FinishedAt == nil
	if !restoring && status.Refill == nil && (status.Restore != nil && status.Restore.Path == made.path || status.LastDataLoss != nil && status.LastDataLoss.RefilledAsOf != nil) {
		held := &valkeyfake.Snapshot{}
		for _, p := range f.clientsOf(key).servers() {
			held.Add(p.node.Contents())
		}
		// What has just died with its server was brought back, and is a new loss.
		slots := made.slots
		if last := f.clientsOf(key).lastDeath; f.now.Sub(last.at) < unnoticed {
			slots = slots.Without(last.slots)
		}
		f.report(world.Restored, made, held.Lacks(f.storedAt(made.path).Within(slots)))
	}
}

// storedAt returns what is stored at a path, under whatever bucket and prefix.
func (f *Fleet) storedAt(path string) *valkeyfake.Snapshot {
	for url, folder := range f.stored {
		if strings.HasSuffix(url, "/"+path) {
			return folder.whole()
		}
	}
	return &valkeyfake.Snapshot{}
}

// report leaves out as many keys as a full cache has evicted meanwhile.
func (f *Fleet) report(kind world.NoticeKind, made *promise, missing int64) {
	missing = max(missing-(f.clientsOf(made.cluster).evicted-made.evicted), 0)
	f.notices = append(f.notices, world.Notice{At: f.network.Now().Sub(f.epoch), Kind: kind, Cluster: made.cluster, Writes: missing, Detail: made.path})
}

// regain takes the keys that a server has been given back off its clients' list of those that are gone.
func (f *Fleet) regain(server admin.Target, keys *valkeyfake.Snapshot) {
	c := f.clientsOf(f.byNode[f.network.NodeAt(server.Addr.Addr())].cluster)
	for _, w := range c.writers {
		w.gone = w.gone.Without(keys.HeldWrites(w.Writer))
	}
	for _, b := range c.batches {
		b.kept = b.kept.Union(keys.HeldSlots(b.Batch))
	}
	f.touch()
}
