package menu

import (
	"fmt"
	"maps"
	"slices"

	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// maxSettingBytes bounds one config's settings, so that a whole chain fits in a ValkeyNode and in a status.
const maxSettingBytes = 32 << 10

func (p *Profile) overlaySettings(configured map[string]string) error {
	if len(configured) == 0 {
		return nil
	}
	spelling := make(map[string]string, len(configured))
	size := 0
	// In order, so that a config with two faults always reports the same one.
	for _, key := range slices.Sorted(maps.Keys(configured)) {
		value := configured[key]
		if err := settings.Check(key, value); err != nil {
			return err
		}
		if size += len(key) + len(value); size > maxSettingBytes {
			return fmt.Errorf("the settings pass %d KiB at %.80q", maxSettingBytes>>10, key)
		}
		name := settings.Canonical(key)
		if settings.Owned(name) {
			if at, listed := slices.BinarySearch(p.Overridden, name); !listed {
				p.Overridden = slices.Insert(p.Overridden, at, name)
			}
			continue
		}
		if other, twice := spelling[name]; twice && configured[other] != value {
			return fmt.Errorf("%.80q and %.80q are the same setting, with different values", other, key)
		}
		spelling[name] = key
		if p.Settings == nil {
			p.Settings = make(map[string]string, len(configured))
		}
		p.Settings[name] = value
	}
	return nil
}
