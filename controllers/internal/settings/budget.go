package settings

import (
	"cmp"
	"iter"
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// Budget is how a pod's memory limit is shared out, in bytes.
//
// Data and the backlog stay within MaxMemory, and the rest is for a sync or a migration. While one
// runs, the source and the replica each queue up to Buffer of new writes, and the fork makes the
// source hold about as much twice as has been written: three times Buffer in all.
type Budget struct {
	// Limit is 0 for a pod that has none, and Buffer and Backlog are then left to Valkey.
	Limit int64
	// MaxMemory is 0 if nothing bounds the data.
	MaxMemory       int64
	Buffer, Backlog int64
}

const valkeyBacklog = 10 << 20

// NewBudget shares limit out for a member with these settings. Unless they set maxmemory, it is
// three quarters of size, which is less than limit for a pod that was given more only to fork.
func NewBudget(configured map[string]string, size, limit int64) Budget {
	b := Budget{Limit: limit, MaxMemory: size / 4 * 3}
	if value, set := configured[string(admin.MaxMemory)]; set {
		b.MaxMemory, _ = ParseMemory(value)
	}
	b.Buffer = max(limit-cmp.Or(b.MaxMemory, limit/4*3), limit/8) / 3
	b.Backlog = max(min(valkeyBacklog, size/16), size/100)
	return b
}

// Capacity is the most that the member may hold, or 0 if nothing limits it.
func (b Budget) Capacity() int64 {
	if b.Limit == 0 || b.MaxMemory > 0 && b.MaxMemory < b.Limit {
		return b.MaxMemory
	}
	return b.Limit
}

// Ceiling is the most that the pod should ever hold. The rest of its limit is for page tables,
// sockets and the probe.
func (b Budget) Ceiling() int64 { return b.Limit - b.Limit/50 - 1<<20 }

// ForSyncs yields the settings that keep a sync within the budget, but for those that the config
// chooses itself.
func (b Budget) ForSyncs(configured map[string]string) iter.Seq2[admin.Setting, string] {
	return func(yield func(admin.Setting, string) bool) {
		going := true
		offer := func(name admin.Setting, value string) {
			if _, chosen := configured[string(name)]; going && !chosen {
				going = yield(name, value)
			}
		}
		// A replica that still has keys loads from a file, so that a broken sync leaves it its copy.
		offer(admin.DisklessLoad, "on-empty-db")
		offer(admin.DeleteSyncFiles, "yes")
		// Compression more than doubles the time for which pages are held twice.
		offer(admin.Compression, "no")
		buffers := configured[string(admin.OutputBuffers)]
		if _, chosen := ReplicaBuffer(buffers); chosen || b.Limit == 0 {
			// A second channel has the replica queue as much again, which a config's own limit did not reckon with.
			offer(admin.DualChannel, "no")
		} else {
			offer(admin.DualChannel, strings.ToLower(cmp.Or(configured[string(admin.DisklessSync)], "yes")))
			going = going && yield(admin.OutputBuffers, strings.TrimSpace(buffers+" replica "+strconv.FormatInt(b.Buffer, 10)+" 0 0"))
		}
		if b.Limit > 0 {
			offer(admin.Backlog, strconv.FormatInt(b.Backlog, 10))
		}
	}
}

// ReplicaBuffer finds the hard limit for replicas in a value of client-output-buffer-limit. 0 means none.
func ReplicaBuffer(value string) (bytes int64, found bool) {
	var limit [4]string
	words := 0
	for word := range strings.FieldsSeq(value) {
		limit[words%4] = word
		if words++; words%4 == 0 && (strings.EqualFold(limit[0], "replica") || strings.EqualFold(limit[0], "slave")) {
			bytes, found = ParseMemory(limit[1])
		}
	}
	return bytes, found
}
