package valkeyfake

import (
	"cmp"
	"context"
	"net/netip"
	"slices"
	"strings"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// run carries out one command on the target.
func (w *Network) run(ctx context.Context, target admin.Target, command string, do func(*Node) error) error {
	defer w.lock().unlock()
	n, err := w.dial(ctx, target, command)
	if err != nil {
		return err
	}
	return do(n)
}

// Meet implements admin.ClusterAdmin.
func (w *Network) Meet(ctx context.Context, target admin.Target, peers []netip.AddrPort) error {
	return w.run(ctx, target, "cluster|meet", func(n *Node) (err error) {
		for _, addr := range peers {
			if addr.IsValid() {
				n.meet(addr, true)
			} else {
				err = cmp.Or(err, refuse("ERR Invalid node address specified: %s:%d", addr.Addr(), addr.Port()))
			}
		}
		return err
	})
}

// Forget implements admin.ClusterAdmin.
func (w *Network) Forget(ctx context.Context, target admin.Target, ids []admin.NodeID) error {
	return w.run(ctx, target, "cluster|forget", func(n *Node) (err error) {
		for _, id := range ids {
			err = cmp.Or(err, n.forget(id))
		}
		return err
	})
}

// SetConfigEpoch implements admin.ClusterAdmin.
func (w *Network) SetConfigEpoch(ctx context.Context, target admin.Target, epoch uint64) error {
	return w.run(ctx, target, "cluster|set-config-epoch", func(n *Node) error {
		switch {
		case len(n.peers)+len(n.handshakes) > 1:
			return admin.Refusal("ERR The user can assign a config epoch only when the node does not know any other node.")
		case n.me.epoch != 0:
			return admin.Refusal("ERR Node config epoch is already non-zero")
		}
		n.me.epoch, n.currentEpoch = epoch, max(n.currentEpoch, epoch)
		n.touch()
		return nil
	})
}

// AddSlots implements admin.ClusterAdmin.
func (w *Network) AddSlots(ctx context.Context, target admin.Target, slots admin.Slots) error {
	return w.run(ctx, target, "cluster|addslotsrange", func(n *Node) error { return n.addSlots(slots) })
}

// ClaimSlots implements admin.ClusterAdmin. As in any pipeline, a command that fails does not stop the next.
func (w *Network) ClaimSlots(ctx context.Context, target admin.Target, slots, assigned admin.Slots) error {
	defer w.lock().unlock()
	n, err := w.dial(ctx, target, "cluster|bumpepoch", "cluster|delslotsrange", "cluster|addslotsrange")
	if err != nil {
		return err
	}
	if n.bumpEpoch(); len(slots) == 0 {
		return nil
	}
	return cmp.Or(n.deleteSlots(slots.Intersect(assigned)), n.addSlots(slots))
}

// Replicate implements admin.ClusterAdmin.
func (w *Network) Replicate(ctx context.Context, target admin.Target, primary admin.NodeID) error {
	return w.run(ctx, target, "cluster|replicate", func(n *Node) error { return n.replicate(primary) })
}

// Failover implements admin.ClusterAdmin.
func (w *Network) Failover(ctx context.Context, target admin.Target, mode admin.FailoverMode) error {
	return w.run(ctx, target, "cluster|failover", func(n *Node) error { return n.requestFailover(mode) })
}

// MigrateSlots implements admin.ClusterAdmin.
func (w *Network) MigrateSlots(ctx context.Context, target admin.Target, moves []admin.Move) error {
	return w.run(ctx, target, "cluster|migrateslots", func(n *Node) error { return n.migrateSlots(moves) })
}

// CancelMigrations implements admin.ClusterAdmin.
func (w *Network) CancelMigrations(ctx context.Context, target admin.Target) error {
	return w.run(ctx, target, "cluster|cancelslotmigrations", func(n *Node) error {
		n.cancelExports()
		return nil
	})
}

// LoadLibrary implements admin.ClusterAdmin. The code is not compiled.
func (w *Network) LoadLibrary(ctx context.Context, target admin.Target, library admin.Library) error {
	return w.run(ctx, target, "function|load", func(n *Node) error { return n.loadLibrary(library.Code) })
}

func (n *Node) loadLibrary(code string) error {
	header, _, _ := strings.Cut(code, "\n")
	_, name, _ := strings.Cut(header, " name=")
	name = strings.TrimSpace(name)
	i, exists := slices.BinarySearchFunc(n.data.libraries, name, func(l admin.Library, name string) int {
		return strings.Compare(l.Name, name)
	})
	switch {
	case n.me.replica:
		return admin.Refusal("READONLY You can't write against a read only replica.")
	case n.writesPaused():
		return errTimeout
	case n.overMemory() && !n.tuning.evicts:
		return admin.Refusal("OOM command not allowed when used memory > 'maxmemory'.")
	case !strings.HasPrefix(header, "#!"):
		return admin.Refusal("ERR Missing library metadata")
	case name == "":
		return admin.Refusal("ERR Library name was not given")
	case !strings.Contains(code, "register_function"):
		return admin.Refusal("ERR No functions registered")
	case exists:
		return refuse("ERR Library '%s' already exists", name)
	}
	libraries := slices.Insert(slices.Clone(n.data.libraries), i, admin.Library{Name: name, Code: code})
	n.edit(int64(len(code)), func(d *dataset) { d.libraries = libraries })
	return nil
}

// Configure implements admin.ClusterAdmin.
func (w *Network) Configure(ctx context.Context, target admin.Target, settings map[admin.Setting]string) error {
	return w.run(ctx, target, "config|set", func(n *Node) error { return n.configure(settings) })
}

// LoadACL implements admin.ClusterAdmin.
func (w *Network) LoadACL(ctx context.Context, target admin.Target) error {
	return w.run(ctx, target, "acl|load", (*Node).loadUsers)
}

// TryACL implements admin.ClusterAdmin.
func (w *Network) TryACL(ctx context.Context, target admin.Target, users [][]string) error {
	defer w.lock().unlock()
	n, err := w.dial(ctx, target, "acl|setuser", "acl|deluser")
	if err != nil {
		return err
	}
	n.deleteUser(admin.TrialUser)
	for _, rules := range users {
		if err := newUser(admin.TrialUser).applyAll(rules, n.release); err != nil {
			return redact(err, rules)
		}
	}
	return nil
}

// redact removes the passwords in rules from a refusal, as the port promises.
func redact(refusal error, rules []string) error {
	text := refusal.Error()
	for _, rule := range rules {
		if len(rule) > 1 && (rule[0] == '>' || rule[0] == '<') {
			text = strings.ReplaceAll(text, rule[1:], "(redacted)")
		}
	}
	return admin.Refusal(text)
}
