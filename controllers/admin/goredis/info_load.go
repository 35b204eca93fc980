package goredis

import (
	"strconv"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// rawLoad holds the fields of INFO that say how hard a server is pressed. One that is missing
// reads as no pressure.
type rawLoad struct {
	clients, busLinks, maxClients int64
	resident, freeing             int64
	inputKiB                      float64
	fullSyncs, secondOffset       int64
	snapshot, export, forkSeconds int64
	copied, copiedSeconds         int64
}

func (l *rawLoad) scan(f *fields, name, value string) {
	var into *int64
	switch name {
	case "connected_clients", "connected_slaves":
		l.clients += f.number(name, value)
	case "cluster_connections":
		into = &l.busLinks
	case "maxclients":
		into = &l.maxClients
	case "used_memory_rss":
		into = &l.resident
	case "lazyfree_pending_objects":
		into = &l.freeing
	case "sync_full":
		into = &l.fullSyncs
	case "second_repl_offset":
		into = &l.secondOffset
	case "rdb_bgsave_in_progress":
		into = &l.snapshot
	case "slot_migration_fork_in_progress":
		into = &l.export
	case "rdb_current_bgsave_time_sec":
		into = &l.forkSeconds
	case "current_cow_size":
		into = &l.copied
	case "current_cow_size_age":
		into = &l.copiedSeconds
	case "instantaneous_input_kbps":
		var err error
		if l.inputKiB, err = strconv.ParseFloat(value, 64); err != nil {
			f.fail(name)
		}
	}
	if into != nil {
		*into = f.number(name, value)
	}
}

func (l *rawLoad) fill(report *admin.Report) {
	report.Full = l.maxClients > 0 && l.clients+l.busLinks >= l.maxClients
	report.InputRate = int64(l.inputKiB * 1024)
	report.Memory.Resident, report.Memory.Freeing = l.resident, l.freeing > 0
	report.Replication.FullSyncs = l.fullSyncs
	if !report.Replication.Replica {
		report.Replication.PromotedAt = max(l.secondOffset-1, 0)
	}
	if l.snapshot > 0 || l.export > 0 {
		report.Fork = admin.Fork{
			Snapshot: l.snapshot > 0, Export: l.export > 0, Age: time.Duration(max(l.forkSeconds, 0)) * time.Second,
			Copied: l.copied, CopiedAge: time.Duration(l.copiedSeconds) * time.Second,
		}
	}
}
