package valkeyfake

import (
	"net/netip"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// These are what somebody with a shell in the node could do: no password is asked, and no cut applies.

// Meet is CLUSTER MEET.
func (n *Node) Meet(addr netip.AddrPort) {
	defer n.net.lock().unlock()
	n.meet(addr, true)
}

// OpenSlot leaves the marker of an interrupted key-by-key migration on the node.
func (n *Node) OpenSlot(slot int) {
	defer n.net.lock().unlock()
	if i, found := slices.BinarySearch(n.openSlots, slot); !found {
		n.openSlots = slices.Insert(slices.Clone(n.openSlots), i, slot)
		n.touch()
	}
}

// CloseSlot is CLUSTER SETSLOT STABLE.
func (n *Node) CloseSlot(slot int) {
	defer n.net.lock().unlock()
	n.openSlots = without(slices.Clone(n.openSlots), slot)
	n.touch()
}

// BumpEpoch is CLUSTER BUMPEPOCH.
func (n *Node) BumpEpoch() (epoch uint64, bumped bool) {
	defer n.net.lock().unlock()
	bumped = n.bumpEpoch()
	return n.me.epoch, bumped
}

// DeleteSlots is CLUSTER DELSLOTSRANGE.
func (n *Node) DeleteSlots(slots admin.Slots) error {
	defer n.net.lock().unlock()
	return n.deleteSlots(slots)
}

// AddLibrary is FUNCTION LOAD.
func (n *Node) AddLibrary(library admin.Library) error {
	defer n.net.lock().unlock()
	if !n.running {
		return errRefused
	}
	return n.loadLibrary(library.Code)
}

// Libraries returns the names of the node's function libraries, sorted.
func (n *Node) Libraries() (names []string) {
	defer n.net.lock().unlock()
	n.applyStream()
	for _, library := range n.data.libraries {
		names = append(names, library.Name)
	}
	return names
}

// Certificate returns the leaf that the node serves, as DER, or nil.
func (n *Node) Certificate() []byte {
	defer n.net.lock().unlock()
	if n.identity == nil {
		return nil
	}
	return n.identity.chain[0].Raw
}
