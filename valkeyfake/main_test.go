package valkeyfake

import (
	"testing"

	"github.com/valkeyoperator/valkey-operator/internal/rig/seeded"
)

func TestMain(m *testing.M) { seeded.Main(m) }
