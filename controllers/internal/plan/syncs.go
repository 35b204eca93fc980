package plan

import (
	"fmt"
	"slices"
	"strconv"
	"strings"
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

var betweenSyncs = backoff{first: 5 * time.Second, most: time.Minute}

// syncs is where a shard's full syncs stand. A replica whose sync fails asks for another at once,
// for ever, and each has the primary fork. Only the primary can hold them back.
type syncs struct {
	// takers follow the primary, and have no link yet.
	takers []*model.Member
	// record counts the failures. Its subject says who is syncing, and the count of the primary's
	// full syncs beyond which one of them must have failed.
	record v1alpha1.Timer
	// cramped is true if the primary has no room to fork at all.
	cramped bool
	held    bool
}

func (p *planner) assessSyncs() {
	for _, r := range p.rosters {
		primary := r.Primary
		// One that is going anyway has nothing to lose by a sync, which may save its shard.
		if !primary.IsUp() || !primary.Present() && r.Copies() == 0 {
			continue
		}
		s := &r.syncs
		s.takers = model.Where(r.Members, func(m *model.Member) bool {
			// One that has been let go asks for syncs until its server stops.
			return (m.IsUp() || slices.Contains(r.present, m)) && m.Follows(primary) && !m.Synced()
		})
		if len(s.takers) == 0 && model.Count(r.present, (*model.Member).Synced) == len(r.present) {
			continue
		}
		s.record = p.keep(shardKey(model.SyncTimers, r.Index))
		if len(s.takers) > 0 {
			p.countFailures(r)
		}
		forking := primary.Report.Fork.Snapshot
		s.cramped = !forking && !primary.Report.Fork.Export && primary.Overflows(0)
		// After a failure, the next attempt is held back as soon as this one has begun.
		if s.record.Attempts > 0 && forking && p.due(s.record, betweenSyncs) {
			s.record.Time = p.stamp()
			p.kept = append(p.kept, s.record)
		}
		s.held = s.cramped || !p.due(s.record, betweenSyncs)
	}
}

func (p *planner) countFailures(r *roster) {
	s, primary := &r.syncs, r.Primary
	who, expected, _ := strings.Cut(s.record.Subject, "/")
	limit, _ := strconv.ParseInt(expected, 10, 64)
	switch {
	case who != syncParties(r):
		s.record.Subject = syncSubject(r, len(s.takers))
		if s.record.Attempts == 0 {
			s.record.Time = p.stamp()
		}
	case primary.Report.Replication.FullSyncs > limit:
		s.record = p.another(s.record)
		buffer, _ := settings.ReplicaBuffer(primary.Report.Settings[admin.OutputBuffers])
		s.record.Subject = syncSubject(r, len(s.takers)-1)
		s.record.Error = fmt.Sprintf("it holds %s, is sent %s a second, and may queue %s for a replica",
			size(primary.Report.Memory.Data), size(primary.Report.InputRate), size(buffer))
	default:
		return
	}
	p.kept = append(p.kept, s.record)
}

func syncParties(r *roster) string {
	return fingerprint(append(model.Names(r.syncs.takers), r.Primary.Name)...)
}

// syncSubject expects so many more requests for a sync.
func syncSubject(r *roster, requests int) string {
	return syncParties(r) + "/" + strconv.FormatInt(r.Primary.Report.Replication.FullSyncs+int64(requests), 10)
}
