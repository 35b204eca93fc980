package plan

import "github.com/valkeyoperator/valkey-operator/controllers/internal/model"

// epochs is how far the primaries, slotless ones too, have got in agreeing on their epochs.
//
// A migration ends with its target taking the next epoch that it knows of, without a vote. If the
// source has that epoch already, or takes a new one just then because another primary has its old
// one, it wins the slots back, and what the target acknowledged meanwhile is lost.
type epochs struct {
	holders map[uint64]int
	// laggard is the primary that has heard of the fewest, members that are still alone aside.
	laggard *model.Member
}

func newEpochs(members []*model.Member) epochs {
	e := epochs{holders: map[uint64]int{}}
	for _, m := range members {
		if !m.IsUp() || m.Line.Replica {
			continue
		}
		e.holders[m.Line.Epoch]++
		if !m.Alone() && (e.laggard == nil || m.Report.Cluster.CurrentEpoch < e.laggard.Report.Cluster.CurrentEpoch) {
			e.laggard = m
		}
	}
	return e
}

// settled reports whether no other primary has the member's epoch, or could come to take it.
func (e epochs) settled(m *model.Member) bool {
	return e.holders[m.Line.Epoch] == 1 && (e.laggard == nil || e.laggard.Report.Cluster.CurrentEpoch >= m.Line.Epoch)
}

// mayCollide reports whether two newcomers that met now could take the epoch of a migration's
// source. They both have epoch 0, and would count up from there; once either has met an older
// member, it counts from the highest.
func (f *facts) mayCollide(a, b *model.Member) bool {
	return a.Report.Cluster.CurrentEpoch == 0 && b.Report.Cluster.CurrentEpoch == 0 && len(f.reshape.jobs) > 0
}
