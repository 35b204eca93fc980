package observe

import (
	"context"
	"maps"
	"slices"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// prepareMoves reads what matters only when slots have to move: the primaries' function libraries
// and, if memory is tight, what each slot weighs.
func (v *survey) prepareMoves(ctx context.Context, memo *Memo, thorough bool) {
	s := v.s
	var data int64
	uneven := len(s.Owners) != s.ShardCount
	for _, m := range s.Owners {
		data += m.Report.Memory.Data
		slots, even := m.Slots.Count(), admin.SlotCount/s.ShardCount
		uneven = uneven || slots < even || slots > even+1 || !m.Leads()
	}
	if !uneven || s.Hold.InForce() || !s.Served() {
		memo.weighed = nil
		return
	}
	primaries := model.Where(s.Members, func(m *model.Member) bool { return m.IsUp() && !m.Report.Loading && (m.Leads() || m.Owns()) })
	tight := model.First(primaries, func(m *model.Member) bool { return !m.Fits(data) }) != nil
	weighed := make([]weighing, len(primaries))
	v.FanOut(len(primaries), func(i int) {
		m := primaries[i]
		var err error
		if thorough {
			m.Libraries, err = v.Valkey.Libraries(ctx, s.Target(m))
		}
		if tight && m.Owns() && err == nil {
			weighed[i], err = v.weigh(ctx, m, memo.weighed[m.ID])
		}
		m.Scales, m.Unweighed = weighed[i].scales, err != nil
	})
	memo.weighed = make(map[admin.NodeID]weighing, len(primaries))
	for i, m := range primaries {
		memo.weighed[m.ID] = weighed[i]
	}
}

const (
	// mostSampled bounds the keys that one weighing of a member looks at.
	mostSampled = 1 << 15
	// weighEvery spares a change that stays blocked most of them.
	weighEvery = time.Minute
)

// weighing is a member's scales, and what it held when they were read.
type weighing struct {
	scales model.Scales
	slots  admin.Slots
	data   int64
	uptime time.Duration
}

func (v *survey) weigh(ctx context.Context, m *model.Member, last weighing) (weighing, error) {
	now := weighing{slots: m.Slots, data: m.Report.Memory.Data, uptime: v.Uptime()}
	if last.slots.Equal(now.slots) && now.uptime-last.uptime < weighEvery && max(now.data-last.data, last.data-now.data) <= now.data/20 {
		return last, nil
	}
	keys, err := v.Valkey.SlotKeys(ctx, v.s.Target(m))
	if err != nil {
		return weighing{}, err
	}
	var samples map[int]admin.Sample
	if v.Memory != nil && len(keys) > 0 {
		// Key counts will do if this fails: a receiver evicts nothing, whatever the estimate.
		samples, _ = v.Memory.SampleSlots(ctx, v.s.Target(m), slices.Sorted(maps.Keys(keys)), mostSampled/len(keys))
	}
	now.scales = model.NewScales(now.data, keys, samples)
	return now, nil
}
