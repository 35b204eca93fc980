// Package lineage follows members through successive truths: who ran when, who owned which
// slots, and who took over from whom.
package lineage

import (
	"strconv"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Tree holds every cluster that has been seen.
type Tree struct {
	Families []*Family
}

// Family is one cluster and every member that it has had.
type Family struct {
	Key types.NamespacedName
	// Now is the cluster in the latest truth. It is nil once nothing is left of it.
	Now *world.Cluster
	// Lives are in order of birth.
	Lives []*Life
	Tally

	byName map[string]*Life
	// listed are the members in the latest truth, and present those of them whose server runs.
	listed, present []*Life
	births          map[int]int
}

// Tally counts what a cluster has been through.
type Tally struct {
	Failovers, FullSyncs, SlotsMoved int
	// Replaced counts members whose server ran and has ended.
	Replaced int
}

// Life is one member.
type Life struct {
	Name string
	// Short is its shard and a letter, as in 2c.
	Short string
	Shard int
	// Birth is its place in Family.Lives.
	Birth int
	// Server is the last state of its server, or nil if that never ran.
	Server  *world.Server
	Running bool
	HadPod  bool
	// Owned are the slots that nobody has claimed after it, whether or not it still runs.
	Owned admin.Slots
	// Gone is true once it has no ValkeyNode, pod or server.
	Gone bool
}

// Transfer is a change in who owns slots. From is nil for slots that had no owner.
type Transfer struct {
	Family   *Family
	From, To *Life
	Slots    admin.Slots
	Failover bool
}

// Family returns the family with this key, which may have no members yet.
func (t *Tree) Family(key types.NamespacedName) *Family {
	for _, f := range t.Families {
		if f.Key == key {
			return f
		}
	}
	f := &Family{Key: key, byName: map[string]*Life{}, births: map[int]int{}}
	t.Families = append(t.Families, f)
	return f
}

// Life returns the member with this name, or nil.
func (f *Family) Life(name string) *Life { return f.byName[name] }

// WithID returns the member whose server had this ID, or nil.
func (f *Family) WithID(id admin.NodeID) *Life {
	for _, life := range f.Lives {
		if life.Server != nil && life.Server.ID == id {
			return life
		}
	}
	return nil
}

// Admit returns the member with this name, which it makes if it is new.
func (f *Family) Admit(name string, shard int) *Life {
	life := f.byName[name]
	if life == nil {
		life = &Life{Name: name, Short: strconv.Itoa(shard) + letters(f.births[shard]), Shard: shard, Birth: len(f.Lives)}
		f.Lives, f.byName[name] = append(f.Lives, life), life
		f.births[shard]++
	}
	return life
}

func letters(n int) string {
	if n < 26 {
		return string(rune('a' + n))
	}
	return letters(n/26-1) + letters(n%26)
}

// Update takes in the next truth.
func (t *Tree) Update(truth *world.Truth) (transfers []Transfer) {
	for _, cluster := range truth.Clusters {
		t.Family(cluster.Key)
	}
	for _, f := range t.Families {
		if cluster := truth.Cluster(f.Key); cluster != f.Now {
			f.Now = cluster
			transfers = append(transfers, f.update()...)
		}
	}
	return transfers
}

func (f *Family) update() (transfers []Transfer) {
	still, someEnded := f.present[:0], false
	for _, life := range f.present {
		if m := f.Now.Member(life.Name); m != nil && m.Server != nil {
			still = append(still, life)
		} else {
			life.Running, someEnded = false, true
			f.Replaced++
		}
	}
	for _, life := range f.listed {
		life.Gone = f.Now.Member(life.Name) == nil
	}
	if f.present, f.listed = still, f.listed[:0]; f.Now == nil {
		return nil
	}
	for i := range f.Now.Members {
		m := &f.Now.Members[i]
		// The counter behind names starts over if status is lost.
		if namesake := f.byName[m.Name]; namesake != nil && namesake.Gone {
			delete(f.byName, m.Name)
		}
		life := f.Admit(m.Name, m.Shard)
		f.listed = append(f.listed, life)
		life.HadPod = life.HadPod || m.Pod != nil
		if m.Server == nil || m.Server == life.Server && !someEnded {
			continue
		}
		if !life.Running {
			life.Running, f.present = true, append(f.present, life)
		}
		before := life.Server
		if life.Server = m.Server; before == nil {
			before = &world.Server{}
		}
		f.FullSyncs += m.Server.FullSyncs - before.FullSyncs
		// A claim that was overruled holds once its rival has ended.
		if len(m.Server.Slots) > 0 && (someEnded || m.Server.Epoch != before.Epoch || !m.Server.Slots.Equal(before.Slots)) {
			transfers = append(transfers, f.claim(life, before)...)
		}
	}
	return transfers
}

// claim gives a primary the slots that it says it has, but for those that a running server holds under a later epoch.
func (f *Family) claim(to *Life, before *world.Server) (transfers []Transfer) {
	gained := to.Server.Slots.Without(to.Owned)
	for _, from := range f.Lives {
		if len(gained) == 0 {
			return transfers
		}
		contested := from.Owned.Intersect(gained)
		if len(contested) == 0 {
			continue
		}
		gained = gained.Without(contested)
		if rival := f.Now.Running(from.Server.ID); rival != nil && rival.Server.Epoch > to.Server.Epoch && len(rival.Server.Slots.Intersect(contested)) > 0 {
			continue
		}
		from.Owned, to.Owned = from.Owned.Without(contested), to.Owned.Union(contested)
		// It never heard of the other's claim, which has ended with its maker: the slots have been here all along.
		if !from.Running && len(contested.Without(before.Slots)) == 0 {
			continue
		}
		transfer := Transfer{f, from, to, contested, before.Replica && from.Shard == to.Shard}
		if transfer.Failover {
			f.Failovers++
		} else if from.Shard != to.Shard {
			f.SlotsMoved += contested.Count()
		}
		transfers = append(transfers, transfer)
	}
	if len(gained) > 0 {
		to.Owned = to.Owned.Union(gained)
		transfers = append(transfers, Transfer{Family: f, To: to, Slots: gained})
	}
	return transfers
}
