package valkeyfake

import (
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// weighClaim gives claimant each of slots that is free, or whose owner has a lower
// epoch. It returns an owner with a higher one, if there is any.
func (n *Node) weighClaim(claimant *peer, epoch uint64, slots admin.Slots) (newer *peer) {
	leader := n.me.leader()
	gained := slots.Without(claimant.slots)
	var fromLeader admin.Slots
	for _, owner := range n.peers {
		if owner == claimant || !overlap(owner.slots, gained) {
			continue
		}
		taken := owner.slots.Intersect(gained)
		if kept := taken.Without(owner.unclaimed); owner.epoch >= epoch && len(kept) > 0 {
			gained, taken = gained.Without(kept), taken.Without(kept)
			n.puzzled = true
			if owner.epoch > epoch {
				newer = owner
			}
		}
		owner.slots, owner.unclaimed = owner.slots.Without(taken), owner.unclaimed.Without(taken)
		if owner == leader {
			fromLeader = taken
		}
	}
	if unclaimed := claimant.slots.Without(slots); !unclaimed.Equal(claimant.unclaimed) {
		claimant.unclaimed = unclaimed
		n.reconsider()
	}
	if len(gained) > 0 {
		claimant.slots = claimant.slots.Union(gained)
		n.reconsider()
	}

	sameShard := claimant.shard == n.me.shard
	emptyShardFailedOver := sameShard && len(slots) == 0 && claimant != leader && leader.epoch < epoch
	succeeded := (len(fromLeader) > 0 || emptyShardFailedOver) && len(leader.slots) == 0
	follows := succeeded && (sameShard || n.tuning.replicaMigration)
	if leader == n.me && len(fromLeader) > 0 {
		n.loseSlots(fromLeader, claimant, !follows)
	}
	if follows {
		n.follow(claimant)
	}
	return newer
}

func (n *Node) loseSlots(slots admin.Slots, to *peer, dropKeys bool) {
	change := Change{Kind: SlotsLost, Peer: to.node, Slots: slots}
	n.completeExports(to)
	if dropKeys {
		change.Keys = n.dropKeys(slots)
	}
	n.openSlots = slices.DeleteFunc(slices.Clone(n.openSlots), slots.Has)
	n.report(change)
	n.gossipSoon()
}

// dropKeys returns how many keys it deleted. Replicas report theirs when the deletion reaches
// them, since one of them may have been the last copy.
func (n *Node) dropKeys(slots admin.Slots) int64 {
	before := n.data.keys
	n.apply(entry{due: n.net.now, size: 1, edit: func(d *dataset) { d.drop(slots) }, drops: slots})
	dropped := before - n.data.keys
	for _, replica := range n.replicas {
		if dropped > 0 {
			replica.awaitDrops()
		}
	}
	return dropped
}

// settleStrayKeys deals with the keys that a new primary holds outside its slots: it takes
// the slots that have no owner, and drops the keys in those that have another.
func (n *Node) settleStrayKeys() {
	foreign := admin.AllSlots().Without(n.me.slots)
	if n.data.within(foreign).keys == 0 {
		return
	}
	var ranges []admin.SlotRange
	for slot := range n.data.keysBySlot(foreign) {
		ranges = append(ranges, admin.SlotRange{First: slot, Last: slot})
	}
	stray, assigned := admin.NewSlots(ranges...), n.assignedSlots()
	n.me.slots = n.me.slots.Union(stray.Without(assigned))
	if owned := stray.Intersect(assigned); len(owned) > 0 {
		n.report(Change{Kind: SlotsLost, Slots: owned, Keys: n.dropKeys(owned)})
	}
}

// correct sends an UPDATE to a node that claims slots which owner holds under a higher
// epoch. It is the only way to learn the slots of a node that cannot speak for itself.
func (n *Node) correct(stale *Node, owner *peer) {
	subject, epoch, slots := owner.node, owner.epoch, owner.slots
	n.net.after(n.net.latency(), func() {
		p := stale.find(subject)
		if stale.hears(n) == nil || p == nil || p == stale.me || p.epoch >= epoch {
			return
		}
		p.makePrimary()
		p.epoch = epoch
		stale.currentEpoch = max(stale.currentEpoch, n.currentEpoch)
		stale.weighClaim(p, epoch, slots)
		// The news may be older than what the owner has said since.
		stale.puzzled = true
		stale.reconsider()
	})
}

func overlap(a, b admin.Slots) bool {
	for len(a) > 0 && len(b) > 0 {
		switch {
		case a[0].Last < b[0].First:
			a = a[1:]
		case b[0].Last < a[0].First:
			b = b[1:]
		default:
			return true
		}
	}
	return false
}

// owner returns the peer that has slot in the node's view, or nil.
func (n *Node) owner(slot int) *peer {
	if n.me.slots.Has(slot) {
		return n.me
	}
	for _, p := range n.peers {
		if len(p.slots) > 0 && p.slots.Has(slot) {
			return p
		}
	}
	return nil
}

// assignedSlots returns the slots that have an owner in the node's view.
func (n *Node) assignedSlots() admin.Slots {
	var ranges []admin.SlotRange
	for _, p := range n.peers {
		ranges = append(ranges, p.slots...)
	}
	return admin.NewSlots(ranges...)
}

func (n *Node) unassign(slots admin.Slots) {
	for _, p := range n.peers {
		if overlap(p.slots, slots) {
			p.slots, p.unclaimed = p.slots.Without(slots), p.unclaimed.Without(slots)
		}
	}
	n.reconsider()
}

func (n *Node) takeNewEpoch() {
	n.currentEpoch++
	n.me.epoch = n.currentEpoch
	n.note()
}

// bumpEpoch takes a new epoch without a vote, unless the node has the highest that it knows of.
func (n *Node) bumpEpoch() bool {
	highest := n.currentEpoch
	for _, p := range n.peers {
		highest = max(highest, p.epoch)
	}
	if n.me.epoch != 0 && n.me.epoch == highest {
		return false
	}
	n.takeNewEpoch()
	n.gossipSoon()
	return true
}

func checkRange(slots admin.Slots) error {
	for _, r := range slots {
		if r.First < 0 || r.Last >= admin.SlotCount {
			return admin.Refusal("ERR Invalid or out of range slot")
		}
	}
	return nil
}

func (n *Node) addSlots(slots admin.Slots) error {
	if len(slots) == 0 {
		return wrongArity("cluster|addslotsrange")
	}
	if err := checkRange(slots); err != nil {
		return err
	}
	if busy := slots.Intersect(n.assignedSlots()); len(busy) > 0 {
		return refuse("ERR Slot %d is already busy", busy[0].First)
	}
	n.me.slots = n.me.slots.Union(slots)
	n.reconsider()
	n.gossipSoon()
	n.report(Change{Kind: SlotsAdded, Slots: slots})
	return nil
}

func (n *Node) deleteSlots(slots admin.Slots) error {
	if err := checkRange(slots); err != nil {
		return err
	}
	if free := slots.Without(n.assignedSlots()); len(free) > 0 {
		return refuse("ERR Slot %d is already unassigned", free[0].First)
	}
	if own := n.me.slots.Intersect(slots); len(own) > 0 {
		n.report(Change{Kind: SlotsLost, Slots: own})
		n.gossipSoon()
	}
	n.unassign(slots)
	// An owner that lives will claim them again.
	n.listenSoon()
	return nil
}
