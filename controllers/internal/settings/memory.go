package settings

import (
	"math"
	"strconv"
	"strings"

	"k8s.io/apimachinery/pkg/api/resource"
)

const maxMemory = "maxmemory"

var memoryUnits = map[string]int64{
	"": 1, "b": 1,
	"k": 1e3, "m": 1e6, "g": 1e9,
	"kb": 1 << 10, "mb": 1 << 20, "gb": 1 << 30,
}

// ParseMemory reads a size as Valkey does: 1m is a million bytes, and 1mb is 2^20.
func ParseMemory(value string) (int64, bool) {
	suffix := strings.TrimLeft(value, "0123456789")
	unit, known := memoryUnits[strings.ToLower(suffix)]
	count, err := strconv.ParseInt(value[:len(value)-len(suffix)], 10, 64)
	if !known || err != nil || count > math.MaxInt64/unit {
		return 0, false
	}
	return count * unit, true
}

// MaxMemory returns the maxmemory, in bytes, of a member with these settings and this memory limit. 0 means none.
func MaxMemory(configured map[string]string, limit string) int64 {
	if value, set := configured[maxMemory]; set {
		bytes, _ := ParseMemory(value)
		return bytes
	}
	if limit == "" {
		return 0
	}
	quantity, err := resource.ParseQuantity(limit)
	if err != nil {
		return 0
	}
	// The last quarter is for forks, buffers and fragmentation.
	return quantity.Value() / 4 * 3
}
