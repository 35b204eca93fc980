package valkeyfake

import "github.com/valkeyoperator/valkey-operator/controllers/admin"

// Batch is a number of keys of one size, spread evenly over some slots.
type Batch struct {
	slots       admin.Slots
	keys        int64
	bytesPerKey int64
}

// NewBatch describes keys to preload. bytesPerKey includes their bookkeeping.
func (w *Network) NewBatch(slots admin.Slots, keys, bytesPerKey int64) *Batch {
	return &Batch{slots: slots, keys: keys, bytesPerKey: max(bytesPerKey, 1)}
}

// Keys counts the batch's keys that lie in slots.
func (b *Batch) Keys(slots admin.Slots) (keys int64) {
	for _, r := range slots {
		keys += b.keysBelow(r.Last+1) - b.keysBelow(r.First)
	}
	return keys
}

func (b *Batch) keysBelow(slot int) int64 {
	below := 0
	for _, r := range b.slots {
		below += max(min(r.Last+1, slot)-r.First, 0)
	}
	return b.keys * int64(below) / int64(max(b.slots.Count(), 1))
}

// Preload stores the part of b that lies in the node's own slots, as if it had been
// written long ago: linked replicas have it at once. A node whose writes are paused stores nothing.
func (n *Node) Preload(b *Batch) {
	defer n.net.lock().unlock()
	slots := b.slots.Intersect(n.me.slots)
	if !n.running || n.writesPaused() || len(slots) == 0 {
		return
	}
	part := dataset{portions: []portion{{b, slots, b.Keys(slots)}}}
	n.edit(b.Keys(slots)*b.bytesPerKey, func(d *dataset) { d.merge(part) })
	n.evict()
	for _, replica := range n.replicas {
		for i := range replica.link.stream {
			replica.link.stream[i].due = n.net.now
		}
	}
}

// HeldKeys returns the slots for which the node has b's keys, and how many of those
// keys eviction has left.
func (n *Node) HeldKeys(b *Batch) (slots admin.Slots, keys int64) {
	defer n.net.lock().unlock()
	n.applyStream()
	for _, p := range n.data.portions {
		if p.batch == b {
			return p.slots, p.keys
		}
	}
	return nil, 0
}

func (d *dataset) keysBySlot(slots admin.Slots) map[int]int64 {
	counts := map[int]int64{}
	part := d.within(slots)
	for _, p := range part.portions {
		// Rounding a running total keeps the sum right when some keys were evicted.
		whole, seen, given := p.batch.Keys(p.slots), int64(0), int64(0)
		for _, r := range p.slots {
			for slot := r.First; slot <= r.Last && whole > 0; slot++ {
				seen += p.batch.keysBelow(slot+1) - p.batch.keysBelow(slot)
				if total := int64(float64(seen)/float64(whole)*float64(p.keys) + 0.5); total > given {
					counts[slot] += total - given
					given = total
				}
			}
		}
	}
	for _, w := range part.written {
		if keys := w.writes.Count(); keys > 0 {
			counts[w.writer.slot] += keys
		}
	}
	return counts
}
