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

// Bytes reads a Kubernetes quantity. One that is unset is 0.
func Bytes(quantity string) int64 {
	parsed, _ := resource.ParseQuantity(quantity)
	return parsed.Value()
}
