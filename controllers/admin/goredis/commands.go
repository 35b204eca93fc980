package goredis

import (
	"context"
	"errors"
	"maps"
	"net/netip"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// Meet implements admin.ClusterAdmin.
func (a *Admin) Meet(ctx context.Context, target admin.Target, peers []netip.AddrPort) error {
	var commands []redis.Cmder
	for _, peer := range peers {
		commands = append(commands, redis.NewStatusCmd(ctx, "cluster", "meet", peer.Addr().String(), peer.Port()))
	}
	return a.send(ctx, target, patient, commands...)
}

// Forget implements admin.ClusterAdmin.
func (a *Admin) Forget(ctx context.Context, target admin.Target, ids []admin.NodeID) error {
	const unknown = "ERR Unknown node"
	var commands []redis.Cmder
	for _, id := range ids {
		commands = append(commands, redis.NewStatusCmd(ctx, "cluster", "forget", string(id)))
	}
	if err := a.send(ctx, target, patient, commands...); !refusedWith(err, unknown) {
		return err
	}
	for _, command := range commands {
		if err := classify(command.Err(), target, nil); err != nil && !refusedWith(err, unknown) {
			return err
		}
	}
	return nil
}

// SetConfigEpoch implements admin.ClusterAdmin.
func (a *Admin) SetConfigEpoch(ctx context.Context, target admin.Target, epoch uint64) error {
	return a.do(ctx, target, "cluster", "set-config-epoch", epoch)
}

// AddSlots implements admin.ClusterAdmin.
func (a *Admin) AddSlots(ctx context.Context, target admin.Target, slots admin.Slots) error {
	return a.do(ctx, target, withRanges(slots, "cluster", "addslotsrange")...)
}

// ClaimSlots implements admin.ClusterAdmin.
func (a *Admin) ClaimSlots(ctx context.Context, target admin.Target, slots, assigned admin.Slots) error {
	commands := []redis.Cmder{redis.NewStatusCmd(ctx, "cluster", "bumpepoch")}
	if owned := slots.Intersect(assigned); len(owned) > 0 {
		commands = append(commands, redis.NewStatusCmd(ctx, withRanges(owned, "cluster", "delslotsrange")...))
	}
	if len(slots) > 0 {
		commands = append(commands, redis.NewStatusCmd(ctx, withRanges(slots, "cluster", "addslotsrange")...))
	}
	return a.send(ctx, target, patient, commands...)
}

// Replicate implements admin.ClusterAdmin.
func (a *Admin) Replicate(ctx context.Context, target admin.Target, primary admin.NodeID) error {
	return a.do(ctx, target, "cluster", "replicate", string(primary))
}

// Failover implements admin.ClusterAdmin.
func (a *Admin) Failover(ctx context.Context, target admin.Target, mode admin.FailoverMode) error {
	if mode == admin.Coordinated {
		return a.do(ctx, target, "cluster", "failover")
	}
	return a.do(ctx, target, "cluster", "failover", string(mode))
}

// MigrateSlots implements admin.ClusterAdmin.
func (a *Admin) MigrateSlots(ctx context.Context, target admin.Target, moves []admin.Move) error {
	args := []any{"cluster", "migrateslots"}
	for _, move := range moves {
		args = append(withRanges(move.Slots, append(args, "slotsrange")...), "node", string(move.To))
	}
	return a.do(ctx, target, args...)
}

// CancelMigrations implements admin.ClusterAdmin.
func (a *Admin) CancelMigrations(ctx context.Context, target admin.Target) error {
	if err := a.do(ctx, target, "cluster", "cancelslotmigrations"); !refusedWith(err, "ERR No migrations ongoing") {
		return err
	}
	return nil
}

// LoadLibrary implements admin.ClusterAdmin.
func (a *Admin) LoadLibrary(ctx context.Context, target admin.Target, library admin.Library) error {
	return a.do(ctx, target, "function", "load", library.Code)
}

// Configure implements admin.ClusterAdmin.
func (a *Admin) Configure(ctx context.Context, target admin.Target, settings map[admin.Setting]string) error {
	args := []any{"config", "set"}
	for _, name := range slices.Sorted(maps.Keys(settings)) {
		args = append(args, string(name), settings[name])
	}
	return a.do(ctx, target, args...)
}

// LoadACL implements admin.ClusterAdmin.
func (a *Admin) LoadACL(ctx context.Context, target admin.Target) error {
	return a.do(ctx, target, "acl", "load")
}

// TryACL implements admin.ClusterAdmin.
func (a *Admin) TryACL(ctx context.Context, target admin.Target, users [][]string) error {
	var commands []redis.Cmder
	for _, rules := range users {
		args := []any{"acl", "setuser", admin.TrialUser, "reset"}
		for _, rule := range rules {
			args = append(args, rule)
		}
		// One command is atomic, so the user is never on.
		commands = append(commands, redis.NewStatusCmd(ctx, append(args, "off")...))
	}
	commands = append(commands, redis.NewIntCmd(ctx, "acl", "deluser", admin.TrialUser))
	return a.send(ctx, target, patient, commands...)
}

func (a *Admin) do(ctx context.Context, target admin.Target, args ...any) error {
	return a.send(ctx, target, patient, redis.NewStatusCmd(ctx, args...))
}

func withRanges(slots admin.Slots, args ...any) []any {
	for _, r := range slots {
		args = append(args, r.First, r.Last)
	}
	return args
}

func refusedWith(err error, prefix string) bool {
	refusal, ok := errors.AsType[admin.Refusal](err)
	return ok && strings.HasPrefix(string(refusal), prefix)
}
