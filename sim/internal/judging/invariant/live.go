package invariant

import (
	"maps"
	"slices"
	"strings"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// refusal is the last CONFIG SET that a member of a cluster found fault with, since the last edit.
type refusal struct {
	member   string
	shard    int
	settings map[admin.Setting]string
	// pass is the one that was refused, until it has ended. One that is cut short never does, and tells nobody.
	pass uint64
}

// checkRefusal: what one member has refused is sent to no other, unless an edit has come between,
// the operator's status was meddled with, or that member was lost or let go before the operator knew.
func (c *Checker) checkRefusal(call world.Call) {
	if call.Verb != world.Configure || !strings.Contains(string(call.Refusal), "CONFIG SET") || call.Before == nil {
		return
	}
	w := c.subject(call)
	if w == nil {
		return
	}
	m, last := recipient(call, call.Before.Cluster(w.Key)), w.refused
	w.refused = refusal{m.Name, m.Shard, call.Settings, call.Pass}
	again := last.member != m.Name && maps.Equal(last.settings, call.Settings)
	forgotten := last.pass != 0 && w.Life(last.member) != nil && w.standing(w.Life(last.member)).dismissed
	if c.binds(OneRefusal, w.told&Upset == 0 && w.disturbance(last.shard).orderly() && !forgotten) && again {
		c.fail(OneRefusal, "%s was sent the settings that %s had refused: %s", m.Name, last.member, call.Refusal)
	}
}

// noteRefusalTold: a pass that has come to its end has had its chance to put a refusal on record.
func (c *Checker) noteRefusalTold(pass world.Pass) {
	for _, w := range c.clusters {
		if w.refused.pass == pass.Serial {
			w.refused.pass = 0
		}
	}
}

// watchedDefaults are Valkey's own, for the settings that are judged. Each reads back as it is written.
var watchedDefaults = map[admin.Setting]string{
	"lfu-decay-time": "1", "loglevel": "notice", "maxmemory-policy": "noeviction", "maxmemory-samples": "5", "tcp-keepalive": "300", "timeout": "0",
}

// CheckSettings judges a member of a cluster that has come to rest: under liveSettings it has its config's
// values, and the defaults for the rest. Of the rest, those in byHand are not the operator's to keep.
func (c *Checker) CheckSettings(cluster *v1alpha1.ValkeyCluster, member string, running admin.LiveSettings, byHand []string) {
	configured, live := c.Menu.liveSettings(cluster.Spec.ConfigRef)
	if !live || !c.binds(SettingsInForce, !cluster.Spec.Paused) {
		return
	}
	for _, name := range slices.Sorted(maps.Keys(watchedDefaults)) {
		want, managed := configured[string(name)]
		if !managed {
			want = watchedDefaults[name]
		}
		if !strings.EqualFold(running[name], want) && (managed || !slices.Contains(byHand, string(name))) {
			c.fail(SettingsInForce, "all has settled, yet %s has %s %q, not %q", member, name, running[name], want)
		}
	}
}

// SetsLive reports whether CheckSettings would judge the members of a cluster on this config.
func (m Menu) SetsLive(config string) bool {
	_, live := m.liveSettings(config)
	return live
}

// liveSettings merges the settings of a chain.
func (m Menu) liveSettings(name string) (configured map[string]string, live bool) {
	configured = map[string]string{}
	decided := false
	inherit := func(key, value string) {
		if _, nearer := configured[strings.ToLower(key)]; !nearer {
			configured[strings.ToLower(key)] = value
		}
	}
	for range longestChain {
		i := slices.IndexFunc(m.configs, func(c *v1alpha1.ValkeyConfig) bool { return c.Name == name })
		if i < 0 {
			break
		}
		spec := &m.configs[i].Spec
		if !decided && spec.LiveSettings != nil {
			decided, live = true, *spec.LiveSettings
		}
		for key, value := range spec.Valkey {
			inherit(key, value)
		}
		// Each setting that is judged has a value of one word, and its last line wins.
		for _, line := range slices.Backward(strings.Split(strings.TrimPrefix(spec.Conf, "\ufeff"), "\n")) {
			if words := strings.Fields(line); len(words) == 2 {
				inherit(words[0], strings.Trim(words[1], `"'`))
			}
		}
		name = spec.BaseRef
	}
	return configured, live
}
