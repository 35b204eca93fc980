package model

import "github.com/valkeyoperator/valkey-operator/controllers/admin"

const (
	// keyOverhead is the most that the hash tables add to what a key is said to weigh.
	keyOverhead = 64
	// samplingError is the share of the data that a fair sample may miss.
	samplingError = 0.1
)

// Scales say how a member's data is shared between its slots. Valkey gives no size for a slot,
// so it is worked out from some of the keys in each.
type Scales struct {
	// shares is indexed by slot.
	shares []float64
	// unseen is the share that the samples do not account for. It may all be one key, in any of hiding.
	unseen float64
	hiding admin.Slots
}

// NewScales weighs data bytes, given the keys in each slot. With no samples, keys are taken to weigh the same.
func NewScales(data int64, keys map[int]int64, samples map[int]admin.Sample) Scales {
	s := Scales{shares: make([]float64, admin.SlotCount)}
	var hiding []admin.SlotRange
	var seen, overhead float64
	for slot := range s.shares {
		count, sample := keys[slot], samples[slot]
		if s.shares[slot] = float64(count); len(samples) > 0 {
			s.shares[slot] *= float64(sample.Bytes) / float64(max(sample.Keys, 1))
			if sample.Keys < count {
				hiding = append(hiding, admin.SlotRange{First: slot, Last: slot})
			}
		}
		seen, overhead = seen+s.shares[slot], overhead+float64(count*keyOverhead)
	}
	if seen == 0 {
		return Scales{}
	}
	if missing := 1 - (seen+overhead)/float64(max(data, 1)); missing > samplingError && len(hiding) > 0 {
		s.unseen, s.hiding = missing, admin.NewSlots(hiding...)
	}
	for slot := range s.shares {
		s.shares[slot] *= (1 - s.unseen) / seen
	}
	return s
}

func (s Scales) share(slots admin.Slots) (share float64) {
	for _, r := range slots {
		for _, part := range s.shares[r.First : r.Last+1] {
			share += part
		}
	}
	if len(s.hiding.Intersect(slots)) > 0 {
		share += s.unseen
	}
	return share
}
