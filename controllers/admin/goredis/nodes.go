package goredis

import (
	"context"
	"errors"
	"fmt"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// View implements admin.ClusterAdmin.
func (a *Admin) View(ctx context.Context, target admin.Target) (admin.View, error) {
	nodes := redis.NewStringCmd(ctx, "cluster", "nodes")
	if err := a.send(ctx, target, quick, nodes); err != nil {
		return nil, err
	}
	return parseNodes(nodes.Val())
}

// parseNodes reads CLUSTER NODES. The view's strings point into text, and its slots into one array.
func parseNodes(text string) (admin.View, error) {
	// No line is shorter than its ID, so blank lines cannot inflate the allocation.
	lines := min(strings.Count(text, "\n"), len(text)/40) + 1
	view := make(admin.View, 0, lines)
	ranges := make([]admin.SlotRange, 0, lines)
	selves := 0
	for line := range strings.Lines(text) {
		peer, err := parsePeer(strings.TrimRight(line, "\r\n"), &ranges)
		if err != nil {
			return nil, malformed("CLUSTER NODES", fmt.Sprintf("line %d: %v", len(view)+1, err))
		}
		if peer.Myself {
			selves++
		}
		view = append(view, peer)
	}
	if selves != 1 {
		return nil, malformed("CLUSTER NODES", fmt.Sprintf("%d lines say myself", selves))
	}
	slices.SortFunc(view, func(a, b admin.Peer) int { return strings.Compare(string(a.ID), string(b.ID)) })
	for i := 1; i < len(view); i++ {
		if view[i].ID == view[i-1].ID {
			return nil, malformed("CLUSTER NODES", "a node is listed twice")
		}
	}
	return view, nil
}

// parsePeer reads "id address flags primary ping pong epoch link slot...".
func parsePeer(line string, ranges *[]admin.SlotRange) (peer admin.Peer, err error) {
	var words [8]string
	for i := range words {
		if words[i], line, _ = strings.Cut(line, " "); words[i] == "" {
			return peer, errors.New("too few fields")
		}
	}
	id, address, flags, primary, epoch := words[0], words[1], words[2], words[3], words[6]
	if primary != "-" {
		peer.Primary = admin.NodeID(primary)
	}
	if !isNodeID(id) || peer.Primary != "" && !isNodeID(primary) {
		return peer, errors.New("bad node ID")
	}
	peer.ID = admin.NodeID(id)
	if peer.Epoch, err = strconv.ParseUint(epoch, 10, 64); err != nil {
		return peer, errors.New("bad epoch")
	}
	if peer.Addr, peer.Hostname, err = parseAddress(address); err != nil {
		return peer, err
	}
	setFlags(&peer, flags)
	peer.Slots, peer.OpenSlots, err = parseSlots(line, ranges)
	return peer, err
}

// parseAddress reads "ip:port@busport[,hostname[,more]]". IPv6 has no brackets, and ip may be empty.
func parseAddress(text string) (addr netip.AddrPort, hostname string, err error) {
	text, rest, _ := strings.Cut(text, ",")
	hostname, _, _ = strings.Cut(rest, ",")
	text, _, hasBus := strings.Cut(text, "@")
	colon := strings.LastIndexByte(text, ':')
	port, err := strconv.ParseUint(text[colon+1:], 10, 16)
	if !hasBus || colon < 0 || err != nil {
		return addr, "", errors.New("bad port")
	}
	if colon == 0 {
		return addr, hostname, nil
	}
	ip, err := netip.ParseAddr(text[:colon])
	if err != nil {
		return addr, "", errors.New("bad IP address")
	}
	return netip.AddrPortFrom(ip.Unmap(), uint16(port)), hostname, nil
}

func setFlags(peer *admin.Peer, flags string) {
	for flag := range strings.SplitSeq(flags, ",") {
		switch flag {
		case "myself":
			peer.Myself = true
		case "slave":
			peer.Replica = true
		case "handshake":
			peer.Handshake = true
		case "fail?":
			peer.Suspected = true
		case "fail":
			peer.Failed = true
		case "noaddr":
			peer.Addr = netip.AddrPort{}
		}
	}
}

// parseSlots reads "0-99 200 [300->-id] [301-<-id]". The slots that it returns are the new tail of ranges.
func parseSlots(text string, ranges *[]admin.SlotRange) (slots admin.Slots, open []int, err error) {
	start, tidy := len(*ranges), true
	for text != "" {
		var word string
		word, text, _ = strings.Cut(text, " ")
		first, last, isRange := strings.Cut(word, "-")
		first, isOpen := strings.CutPrefix(first, "[")
		if isOpen || !isRange {
			last = first
		}
		r := admin.SlotRange{First: parseSlot(first), Last: parseSlot(last)}
		switch {
		case r.First < 0 || r.Last < r.First:
			return nil, nil, errors.New("bad slot range")
		case isOpen:
			open = append(open, r.First)
		default:
			tidy = tidy && (len(*ranges) == start || (*ranges)[len(*ranges)-1].Last+1 < r.First)
			*ranges = append(*ranges, r)
		}
	}
	slices.Sort(open)
	if slots = slices.Clip((*ranges)[start:]); len(slots) == 0 || !tidy {
		slots = admin.NewSlots(slots...)
	}
	return slots, open, nil
}

// parseSlot returns -1 for what is not a slot.
func parseSlot(text string) int {
	slot, err := strconv.ParseUint(text, 10, 16)
	if err != nil || slot >= admin.SlotCount {
		return -1
	}
	return int(slot)
}
