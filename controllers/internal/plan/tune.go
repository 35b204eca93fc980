package plan

import (
	"cmp"
	"maps"
	"slices"
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

const (
	endpointIP   = "ip"
	endpointName = "hostname"
)

// prepared reports whether the member has been tuned once. Until then it has no replication
// password, and its pod's arguments make it hold back any sync that is asked of it.
func prepared(m *model.Member) bool { return m.Report.Settings[admin.PrimaryAuth] != "" }

// tune keeps right the few settings that change while a member runs.
func (p *planner) tune() {
	var tuned []*model.Member
	var changes []map[admin.Setting]string
	changed := map[string]bool{}
	password := p.Keys.Replication.InForce
	if p.Keys.Rotating() && p.AllRunning(p.HoldsACL) {
		password = p.Keys.Replication.Wanted
	}
	for _, m := range p.Members {
		if !m.IsUp() || m.Report.Loading || p.unwanted(m) {
			continue
		}
		if !prepared(m) && p.squats(m) {
			p.poll("%s has the address of a primary whose replica still dials it", m.Name)
			continue
		}
		if settings := p.mistuned(m, password); len(settings) > 0 {
			tuned, changes = append(tuned, m), append(changes, settings)
			for name := range settings {
				changed[string(name)] = true
			}
		}
	}
	if len(tuned) == 0 {
		return
	}
	reason := "set " + strings.Join(slices.Sorted(maps.Keys(changed)), ", ") + " on " + names(tuned)
	if model.First(tuned, prepared) == nil {
		reason = "give the replication password and first settings to " + names(tuned)
	}
	p.act(Step{Action: Tune{Settings: changes}, Members: tuned, Reason: reason})
}

func (p *planner) mistuned(m *model.Member, password string) map[admin.Setting]string {
	var changes map[admin.Setting]string
	live := m.Report.Settings
	want := func(name admin.Setting, value string) {
		if now, reported := live[name]; reported && now != value {
			if changes == nil {
				changes = map[admin.Setting]string{}
			}
			changes[name] = value
		}
	}
	if m.Leads() && p.rosterOf(m.Shard).syncs.held {
		want(admin.SyncDelay, settings.HeldSyncDelay)
		want(admin.DisklessSync, "yes")
	} else if !prepared(m) || live[admin.SyncDelay] == settings.HeldSyncDelay {
		want(admin.SyncDelay, configured(m, admin.SyncDelay, "0"))
		want(admin.DisklessSync, configured(m, admin.DisklessSync, "yes"))
	}
	// Pods of older releases were not told their address.
	if live[admin.AnnounceIP] == "" {
		want(admin.AnnounceIP, m.Addr.Addr().String())
	}
	if live[admin.PrimaryAuth] != p.Keys.Replication.Wanted {
		want(admin.PrimaryAuth, password)
	}
	if zone := configured(m, admin.AvailabilityZone, m.Zone); zone != "" {
		want(admin.AvailabilityZone, zone)
	}
	want(admin.EndpointType, p.endpointType(m))
	if other := p.nameAwaitedBy(m); other != nil {
		p.poll("the name of %s is not usable yet", other.Name)
	}

	// With I/O threads, a migration under pipelined writes fails or hangs.
	if threads, err := strconv.Atoi(configured(m, admin.IOThreads, "1")); err == nil && p.reshape.moving {
		want(admin.IOThreads, "1")
	} else if err == nil && live[admin.IOThreads] != strconv.Itoa(threads) && p.Served() {
		want(admin.IOThreads, strconv.Itoa(threads))
	}
	want(admin.PingInterval, p.pingInterval(m))
	p.tuneMemory(m, want)
	p.tuneClientAuth(m, want)
	return changes
}

func configured(m *model.Member, name admin.Setting, otherwise string) string {
	return cmp.Or(m.Configured(name), otherwise)
}

func liveLimit(m *model.Member) int64 {
	limit, _ := strconv.ParseInt(m.Report.Settings[admin.MaxMemory], 10, 64)
	return limit
}

func hasName(m *model.Member) bool {
	networking := m.Template().Networking
	return networking != nil && networking.PreferredEndpointType == v1alpha1.EndpointHostname
}

func prefersNames(m *model.Member) bool { return m.Report.Settings[admin.EndpointType] == endpointName }

// endpointType is what the member should redirect with. While a roll changes the mode, all use
// addresses: names come only once every member has one that is known and resolves.
func (f *facts) endpointType(m *model.Member) string {
	if !hasName(m) || f.someUnnamed || f.nameAwaitedBy(m) != nil {
		return endpointIP
	}
	return endpointName
}

// nameAwaitedBy returns a member whose name keeps m from going over to names, or nil.
func (f *facts) nameAwaitedBy(m *model.Member) *model.Member {
	if !hasName(m) || f.someUnnamed || prefersNames(m) {
		return nil
	}
	return model.First(f.Members, func(other *model.Member) bool {
		line := m.View.Find(other.ID)
		return line != nil && other.IsUp() && (line.Hostname == "" || !other.Ready && (other.Owns() || other.Line.Replica))
	})
}

// squats reports whether a replica may mistake the newcomer for its primary, because it has got
// that primary's address. Admitting it would let the replica sync from it, and lose everything.
func (f *facts) squats(newcomer *model.Member) bool {
	return model.First(f.Members, func(m *model.Member) bool {
		switch {
		case m == newcomer:
			return false
		case m.IsUp():
			followed := m.View.Find(m.Line.Primary)
			matters := m.Report.Keys > 0 || followed != nil && len(followed.Slots) > 0
			return m.Line.Replica && m.Dials(newcomer.Addr) && !m.Follows(newcomer) && matters
		default:
			return m.Addr == newcomer.Addr && m.Copy.Possible() && f.mayReturn(m, newcomer)
		}
	}) != nil
}

// mayReturn reports whether the silent member's shard could still get its data back. One that is abandoned
// can until its slots start empty, so the squatter waits for that, unless it may be needed to take some.
func (f *facts) mayReturn(m, squatter *model.Member) bool {
	r := f.rosterOf(m.Shard)
	if r.state != abandoned || !m.Leads() {
		return r.state == lost
	}
	replica := func(n *model.Member) bool { return n != m && silentCopy(n) }
	claimant := func(n *model.Member) bool { return n != squatter && n.IsUp() }
	return model.First(r.Members, replica) != nil && (model.First(r.present, claimant) != nil || squatter.Shard.Primary.IsUp() && squatter.Shard.Primary.Owns())
}
