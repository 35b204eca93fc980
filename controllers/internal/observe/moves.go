package observe

import (
	"context"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// prepareMoves reads what matters only when slots have to move: the primaries' function libraries
// and, if memory is tight, how many keys each slot has.
func (v *survey) prepareMoves(ctx context.Context, thorough bool) {
	s := v.s
	var data int64
	uneven := len(s.Owners) != s.ShardCount
	for _, m := range s.Owners {
		data += m.Report.Memory.Data
		slots, even := m.Slots.Count(), admin.SlotCount/s.ShardCount
		uneven = uneven || slots < even || slots > even+1 || !m.Leads()
	}
	if !uneven || s.Hold != "" || !s.Served() {
		return
	}
	primaries := model.Where(s.Members, func(m *model.Member) bool { return m.IsUp() && !m.Report.Loading && (m.Leads() || m.Owns()) })
	tight := model.First(primaries, func(m *model.Member) bool { return !m.Fits(data) }) != nil
	v.FanOut(len(primaries), func(i int) {
		m := primaries[i]
		var err error
		if thorough {
			m.Libraries, err = v.Valkey.Libraries(ctx, s.Target(m))
		}
		if tight && m.Owns() && err == nil {
			m.SlotKeys, err = v.Valkey.SlotKeys(ctx, s.Target(m))
		}
		m.Unweighed = err != nil
	})
}
