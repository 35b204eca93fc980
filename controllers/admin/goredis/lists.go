package goredis

import (
	"context"
	"slices"
	"strings"

	"github.com/redis/go-redis/v9"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

// Migrations implements admin.ClusterAdmin.
func (a *Admin) Migrations(ctx context.Context, target admin.Target) ([]admin.Migration, error) {
	list := redis.NewSliceCmd(ctx, "cluster", "getslotmigrations")
	if err := a.send(ctx, target, quick, list); err != nil {
		return nil, err
	}
	var jobs []admin.Migration
	var ranges []admin.SlotRange
	for _, item := range list.Val() {
		job := admin.Migration{
			Name:    field[string](item, "name"),
			Source:  admin.NodeID(field[string](item, "source_node")),
			Target:  admin.NodeID(field[string](item, "target_node")),
			State:   admin.MigrationState(field[string](item, "state")),
			Message: field[string](item, "message"),
		}
		operation := field[string](item, "operation")
		slots, _, err := parseSlots(field[string](item, "slot_ranges"), &ranges)
		if err != nil || slots == nil || job.Name == "" || job.State == "" || operation != "EXPORT" && operation != "IMPORT" {
			return nil, malformed("CLUSTER GETSLOTMIGRATIONS", "a job lacks its name, operation, slots or state")
		}
		job.Export, job.Slots = operation == "EXPORT", slots
		jobs = append(jobs, job)
	}
	return jobs, nil
}

// SlotKeys implements admin.ClusterAdmin.
func (a *Admin) SlotKeys(ctx context.Context, target admin.Target) (map[int]int64, error) {
	list := redis.NewSliceCmd(ctx, "cluster", "slot-stats", "slotsrange", 0, admin.SlotCount-1)
	if err := a.send(ctx, target, patient, list); err != nil {
		return nil, err
	}
	counts := map[int]int64{}
	for _, item := range list.Val() {
		pair, _ := item.([]any)
		if len(pair) != 2 {
			return nil, malformed("CLUSTER SLOT-STATS", "an entry is not a pair")
		}
		slot, isSlot := pair[0].(int64)
		keys, isCount := field[any](pair[1], "key-count").(int64)
		if !isSlot || !isCount || slot < 0 || slot >= admin.SlotCount || keys < 0 {
			return nil, malformed("CLUSTER SLOT-STATS", "bad slot or key count")
		}
		if keys > 0 {
			counts[int(slot)] = keys
		}
	}
	return counts, nil
}

// Libraries implements admin.ClusterAdmin.
func (a *Admin) Libraries(ctx context.Context, target admin.Target) ([]admin.Library, error) {
	list := redis.NewSliceCmd(ctx, "function", "list", "withcode")
	if err := a.send(ctx, target, patient, list); err != nil {
		return nil, err
	}
	var libraries []admin.Library
	for _, item := range list.Val() {
		library := admin.Library{Name: field[string](item, "library_name"), Code: field[string](item, "library_code")}
		if library.Name == "" || library.Code == "" {
			return nil, malformed("FUNCTION LIST", "a library lacks its name or code")
		}
		libraries = append(libraries, library)
	}
	slices.SortFunc(libraries, func(a, b admin.Library) int { return strings.Compare(a.Name, b.Name) })
	return libraries, nil
}

// field looks name up in a RESP2 map, which is a list of names and values in turn.
// What is missing, or of another type, is the zero value.
func field[T any](reply any, name string) (value T) {
	items, _ := reply.([]any)
	for i := 0; i+1 < len(items); i += 2 {
		if key, _ := items[i].(string); key == name {
			value, _ = items[i+1].(T)
			break
		}
	}
	return value
}
