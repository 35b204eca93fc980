package fakepods

import (
	"cmp"
	"slices"
	"time"

	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

// batch is keys that were loaded at once.
type batch struct {
	*valkeyfake.Batch
	// loaded are the slots that had a primary then, and kept those of which some server still holds the keys.
	loaded, kept admin.Slots
}

// Load stores keys on a cluster's primaries and their linked replicas.
func (f *Fleet) Load(cluster types.NamespacedName, keys, valueBytes int) {
	f.clientsOf(cluster).loadedAt = f.network.Now()
	f.load(cluster, f.network.NewBatch(admin.AllSlots(), int64(keys), int64(valueBytes)))
}

func (f *Fleet) load(cluster types.NamespacedName, keys *valkeyfake.Batch) {
	c, b := f.clientsOf(cluster), &batch{Batch: keys}
	for _, owner := range c.owners() {
		owner.node.Preload(b.Batch)
		held, _ := owner.node.HeldKeys(b.Batch)
		b.loaded = b.loaded.Union(held)
	}
	b.kept = b.loaded
	c.batches = append(c.batches, b)
	f.touch()
}

func (c *clients) servers() []*process {
	return c.fleet.where(func(p *process) bool { return p.cluster == c.cluster })
}

// owner is a primary, and the slots on which no later claim overrules it.
type owner struct {
	*process
	slots admin.Slots
}

// owners puts last the primaries that are out of the operator's reach, and unknown to every server in it. They have
// been given up, or are left from an earlier cluster of this name, so their epochs say nothing.
func (c *clients) owners() []owner {
	servers := c.servers()
	return c.ownersBut(func(p *process) bool {
		knows := func(other *process) bool {
			return !other.hidden && slices.Contains(other.describe().Knows, p.describe().ID)
		}
		return p.hidden && !slices.ContainsFunc(servers, knows)
	})
}

// ownersInReach puts last the primaries that are cut off from both the operator and their peers. Another
// can have taken their slots only by a loss, which their later epoch does not undo while they stay away.
func (c *clients) ownersInReach() []owner {
	return c.ownersBut(func(p *process) bool { return p.hidden && p.partitioned })
}

func (c *clients) ownersBut(last func(*process) bool) []owner {
	var near, away []*process
	for _, p := range c.byEpoch() {
		if last(p) {
			away = append(away, p)
		} else {
			near = append(near, p)
		}
	}
	return firstClaims(append(near, away...))
}

func (c *clients) byEpoch() []*process {
	servers := c.servers()
	slices.SortStableFunc(servers, func(a, b *process) int { return cmp.Compare(b.describe().Epoch, a.describe().Epoch) })
	return servers
}

func firstClaims(servers []*process) (owners []owner) {
	var taken admin.Slots
	for _, p := range servers {
		if slots := p.describe().Slots.Without(taken); len(slots) > 0 {
			owners, taken = append(owners, owner{p, slots}), taken.Union(slots)
		}
	}
	return owners
}

// death is the end of a server that had the last copy of writes in some slots.
type death struct {
	at    time.Time
	slots admin.Slots
}

// countLosses reports the acknowledged writes that went with what p has just dropped.
func (f *Fleet) countLosses(p *process, kind world.NoticeKind) {
	c := f.clientsOf(p.cluster)
	servers := c.servers()
	notice := world.Notice{Kind: kind}
	for _, w := range c.writers {
		all, cutOff := w.Acknowledged()
		missing := all.Without(w.gone).Without(w.evicted)
		for i := 0; i < len(servers) && len(missing) > 0; i++ {
			if held := servers[i].node.HeldWrites(w.Writer); len(held) > 0 {
				missing = missing.Without(held)
			}
		}
		if len(missing) > 0 {
			notice.Writes += missing.Count()
			notice.CutOff += missing.Count() - missing.Without(cutOff).Count()
			notice.Slots = notice.Slots.Union(admin.Slots{{First: w.slot, Last: w.slot}})
			w.gone = w.gone.Union(missing)
		}
	}
	for _, b := range c.batches {
		missing := b.kept
		for i := 0; i < len(servers) && len(missing) > 0; i++ {
			held, _ := servers[i].node.HeldKeys(b.Batch)
			missing = missing.Without(held)
		}
		notice.Writes, notice.Slots = notice.Writes+b.Keys(missing), notice.Slots.Union(missing)
		b.kept = b.kept.Without(missing)
	}
	if notice.Writes <= 0 {
		return
	}
	if kind == world.Perished {
		c.lastDeath = death{f.now, notice.Slots}
	}
	f.notice(p, notice)
}

func (f *Fleet) countEvictions(p *process, keys int64) {
	c, state := f.clientsOf(p.cluster), p.node.State()
	if c.evicted += keys; state.Migrating {
		f.notice(p, world.Notice{Kind: world.Evicted, Writes: keys})
	}
	for _, w := range c.writers {
		if !state.Slots.Has(w.slot) {
			continue
		}
		// The oldest keys go first.
		older, _ := w.Acknowledged()
		if held := p.node.HeldWrites(w.Writer); len(held) > 0 {
			older = older.Without(valkeyfake.Writes{{First: held[0].First, Last: older[len(older)-1].Last}})
		}
		w.evicted = w.evicted.Union(older.Without(w.gone))
	}
}

// Audit looks for each acknowledged write on the owner of its slot. While a slot has no owner, any copy will do.
func (f *Fleet) Audit(cluster types.NamespacedName) world.Ledger {
	c := f.clientsOf(cluster)
	owners := c.owners()
	ledger := world.Ledger{Evicted: c.evicted, Stalls: slices.Clone(c.stalls)}
	for _, w := range c.waiting {
		ledger.Stalls = append(ledger.Stalls, c.stall(w))
	}
	for _, w := range c.writers {
		all, _ := w.Acknowledged()
		missing := w.gone
		if i := slices.IndexFunc(owners, func(o owner) bool { return o.slots.Has(w.slot) }); i >= 0 {
			missing = all.Without(w.evicted).Without(owners[i].node.HeldWrites(w.Writer))
		}
		if len(missing.Without(w.gone)) > 0 {
			ledger.Astray = ledger.Astray.Union(admin.Slots{{First: w.slot, Last: w.slot}})
		}
		ledger.Acknowledged += all.Count()
		ledger.Lost += missing.Count()
	}
	for _, b := range c.batches {
		missing := b.loaded.Without(b.kept)
		for _, o := range owners {
			held, _ := o.node.HeldKeys(b.Batch)
			missing = missing.Union(o.slots.Intersect(b.loaded).Without(held))
		}
		if astray := missing.Intersect(b.kept); b.Keys(astray) > 0 {
			ledger.Astray = ledger.Astray.Union(astray)
		}
		ledger.Acknowledged += b.Keys(b.loaded)
		ledger.Lost += b.Keys(missing)
	}
	return ledger
}
