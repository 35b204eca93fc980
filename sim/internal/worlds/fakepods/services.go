package fakepods

import (
	"context"
	"fmt"
	"net"
	"net/netip"
	"os"
	"slices"
	"strconv"
	"syscall"
	"time"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

// routedAdmin lets the operator try the ports of Services.
type routedAdmin struct {
	*valkeyfake.Network
	fleet *Fleet
}

func (a routedAdmin) Inspect(ctx context.Context, target admin.Target) (admin.Report, error) {
	if target.Addr.Port() != admin.ClientPort {
		pods, dropped := a.fleet.Services.Route(target.Addr, platform.Operator)
		switch {
		case dropped:
			return admin.Report{}, fmt.Errorf("%w: %w", admin.ErrUnreachable, os.ErrDeadlineExceeded)
		case len(pods) == 0:
			return admin.Report{}, fmt.Errorf("%w: %w", admin.ErrUnreachable, syscall.ECONNREFUSED)
		}
		target.Addr = netip.AddrPortFrom(pods[0], admin.ClientPort)
	}
	return a.Network.Inspect(ctx, target)
}

// reach returns the pods behind a host and port of a Service.
func (f *Fleet) reach(host string, port uint16) []netip.Addr {
	ip, err := netip.ParseAddr(host)
	if err != nil {
		found := f.Resolve(host)
		if len(found) == 0 {
			return nil
		}
		ip = found[0]
	}
	pods, _ := f.Services.Route(netip.AddrPortFrom(ip, port), platform.Client)
	return pods
}

func throughService(to valkeyfake.Endpoint) bool {
	return to.Addr.IsValid() && to.Addr.Port() != admin.ClientPort
}

func describeEndpoint(to valkeyfake.Endpoint) string {
	return net.JoinHostPort(to.Host, strconv.Itoa(int(to.Addr.Port())))
}

// followPort returns the pod that a port leads to. It must be the owner of the slot, by name and by
// address, since some clients take the one and some the other.
func (c *clients) followPort(sender *process, to valkeyfake.Endpoint, slot int) netip.Addr {
	pods := c.fleet.reach(to.Host, to.Addr.Port())
	if meant := c.owner(sender, slot); meant != nil {
		alone := []netip.Addr{meant.Address}
		if !slices.Equal(pods, alone) || !slices.Equal(c.fleet.reach(to.Addr.Addr().String(), to.Addr.Port()), alone) {
			c.misdirected(sender, meant, describeEndpoint(to), "does not lead to "+meant.Pod.Name)
		}
	}
	if len(pods) == 0 {
		return netip.Addr{}
	}
	return pods[0]
}

// owner returns whom the sender takes for the owner of a slot, if that one runs.
func (c *clients) owner(sender *process, slot int) *process {
	if p := c.fleet.byNode[sender.node.SlotOwner(slot)]; p != nil && p.exitedAt.IsZero() {
		return p
	}
	return nil
}

func (c *clients) misdirected(sender, meant *process, to, why string) {
	c.fleet.notice(sender, world.Notice{Kind: world.Misdirected, Detail: to, Meant: meant.Pod.Name, Why: why})
}

// entrance is what clients know that have come in by a Service with ports for the members.
type entrance struct {
	host string
	// learned are the addresses in the first slot map, which is all that an idle client ever knows.
	learned []valkeyfake.Endpoint
	// bypassed is when each primary was first seen to be announced at its pod.
	bypassed map[*process]time.Time
}

// bypassGrace allows for a status.endpoint that has changed back, and has yet to be seen to.
const bypassGrace = 1500 * time.Millisecond

// checkEntrance holds a slot map to what the cluster's endpoint promises.
func (c *clients) checkEntrance(sender *process, routes []valkeyfake.Route) {
	if host := c.fleet.Services.Entrance(c.cluster); host != c.entrance.host {
		c.entrance = entrance{host: host, bypassed: map[*process]time.Time{}}
	}
	e := &c.entrance
	if e.host == "" {
		return
	}
	for _, route := range routes {
		meant := c.owner(sender, route.Slots[0].First)
		if meant == nil || throughService(route.Primary) {
			continue
		}
		if since, seen := e.bypassed[meant]; !seen {
			e.bypassed[meant] = c.fleet.now
		} else if c.fleet.now.Sub(since) > bypassGrace {
			c.fleet.notice(sender, world.Notice{
				Kind: world.Misdirected, Detail: route.Primary.Host, Meant: meant.Pod.Name, Why: "is a pod, though the endpoint is " + e.host, NoPort: true,
			})
		}
	}
	if len(e.learned) == 0 {
		for _, route := range routes {
			if throughService(route.Primary) {
				e.learned = append(e.learned, route.Primary)
			}
		}
	}
	for _, to := range e.learned {
		// An address that the Service no longer has is the doing of whoever edited it.
		if pods, dropped := c.fleet.Services.Route(to.Addr, platform.Client); !dropped && len(pods) > 0 {
			if p := c.serverAt(pods[0]); p != nil && p.exitedAt.IsZero() && !p.node.State().KnowsSlots && !c.fleet.reused(p) && !c.ownerCutOff() {
				c.misdirected(sender, p, describeEndpoint(to), "now leads to "+p.Pod.Name+", which knows no slots")
			}
		} else if !dropped {
			c.fleet.notice(sender, world.Notice{Kind: world.Misdirected, Detail: describeEndpoint(to), Meant: sender.Pod.Name, Why: "now leads nowhere", NoPort: true})
		}
	}
}

// ownerCutOff reports whether a partition keeps some primary from telling the others which slots it has.
func (c *clients) ownerCutOff() bool {
	return slices.ContainsFunc(c.owners(), func(o owner) bool { return o.partitioned })
}

// reused reports whether another server had the address before, for which a port may have been meant.
func (f *Fleet) reused(p *process) bool {
	for _, other := range f.byNode {
		if other != p && other.Address == p.Address {
			return true
		}
	}
	return false
}
