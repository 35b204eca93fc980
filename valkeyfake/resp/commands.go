package resp

import (
	"cmp"
	"context"
	"fmt"
	"net"
	"net/netip"
	"slices"
	"strconv"
	"strings"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

const errSyntax = admin.Refusal("ERR syntax error")

var handlers = map[string]struct {
	minArgs int
	run     func(*session, context.Context, []string) error
}{
	"info":                         {0, (*session).info},
	"config|get":                   {1, (*session).configGet},
	"config|set":                   {2, (*session).configSet},
	"bgsave":                       {1, (*session).cancelSnapshot},
	"shutdown":                     {0, (*session).shutDown},
	"acl|list":                     {0, (*session).aclList},
	"acl|load":                     {0, (*session).aclLoad},
	"acl|setuser":                  {1, (*session).setUser},
	"acl|deluser":                  {1, (*session).deleteUsers},
	"function|list":                {0, (*session).libraries},
	"function|load":                {1, (*session).loadLibrary},
	"cluster|myid":                 {0, (*session).myID},
	"cluster|info":                 {0, (*session).clusterInfo},
	"cluster|nodes":                {0, (*session).nodes},
	"cluster|slot-stats":           {3, (*session).slotStats},
	"cluster|getslotmigrations":    {0, (*session).migrations},
	"cluster|meet":                 {2, (*session).meet},
	"cluster|forget":               {1, (*session).forget},
	"cluster|set-config-epoch":     {1, (*session).setConfigEpoch},
	"cluster|bumpepoch":            {0, (*session).bumpEpoch},
	"cluster|addslotsrange":        {2, (*session).addSlots},
	"cluster|delslotsrange":        {2, (*session).deleteSlots},
	"cluster|replicate":            {1, (*session).replicate},
	"cluster|failover":             {0, (*session).failover},
	"cluster|migrateslots":         {5, (*session).migrateSlots},
	"cluster|cancelslotmigrations": {0, (*session).cancelMigrations},
}

func (s *session) configSet(ctx context.Context, args []string) error {
	if len(args)%2 != 0 {
		return errSyntax
	}
	settings := map[admin.Setting]string{}
	for pair := range slices.Chunk(args, 2) {
		settings[admin.Setting(pair[0])] = pair[1]
	}
	return s.ok(s.network.Configure(ctx, s.target, settings))
}

func (s *session) cancelSnapshot(ctx context.Context, args []string) error {
	if !strings.EqualFold(args[0], "cancel") {
		return errSyntax
	}
	return s.ok(s.network.CancelSnapshot(ctx, s.target))
}

func (s *session) shutDown(ctx context.Context, _ []string) error {
	return cmp.Or(s.network.ShutDown(ctx, s.target), admin.ErrTurnedAway)
}

func (s *session) aclLoad(ctx context.Context, _ []string) error {
	return s.ok(s.network.LoadACL(ctx, s.target))
}

func (s *session) setUser(_ context.Context, args []string) error {
	return s.ok(s.node.SetUser(args[0], args[1:]...))
}

func (s *session) deleteUsers(_ context.Context, names []string) error {
	deleted := 0
	for _, name := range names {
		if s.node.DeleteUser(name) {
			deleted++
		}
	}
	s.WriteInt(deleted)
	return nil
}

func (s *session) loadLibrary(ctx context.Context, args []string) error {
	library := admin.Library{Code: args[0]}
	header, _, _ := strings.Cut(library.Code, "\n")
	for word := range strings.FieldsSeq(header) {
		if name, ok := strings.CutPrefix(word, "name="); ok {
			library.Name = name
		}
	}
	if err := s.network.LoadLibrary(ctx, s.target, library); err != nil {
		return err
	}
	s.WriteBulk(library.Name)
	return nil
}

func (s *session) meet(ctx context.Context, args []string) error {
	peer, err := netip.ParseAddrPort(net.JoinHostPort(args[0], args[1]))
	if err != nil {
		return admin.Refusal("ERR Invalid node address specified: " + args[0] + ":" + args[1])
	}
	return s.ok(s.network.Meet(ctx, s.target, []netip.AddrPort{peer}))
}

func (s *session) forget(ctx context.Context, args []string) error {
	return s.ok(s.network.Forget(ctx, s.target, []admin.NodeID{admin.NodeID(args[0])}))
}

func (s *session) setConfigEpoch(ctx context.Context, args []string) error {
	epoch, err := strconv.ParseUint(args[0], 10, 64)
	if err != nil {
		return admin.Refusal("ERR value is not an integer or out of range")
	}
	return s.ok(s.network.SetConfigEpoch(ctx, s.target, epoch))
}

func (s *session) bumpEpoch(context.Context, []string) error {
	if epoch, bumped := s.node.BumpEpoch(); bumped {
		s.WriteInline(fmt.Sprint("BUMPED ", epoch))
	} else {
		s.WriteInline(fmt.Sprint("STILL ", epoch))
	}
	return nil
}

func (s *session) addSlots(ctx context.Context, args []string) error {
	slots, err := parseRanges(args)
	if err != nil {
		return err
	}
	return s.ok(s.network.AddSlots(ctx, s.target, slots))
}

func (s *session) deleteSlots(_ context.Context, args []string) error {
	slots, err := parseRanges(args)
	if err != nil {
		return err
	}
	return s.ok(s.node.DeleteSlots(slots))
}

func (s *session) replicate(ctx context.Context, args []string) error {
	return s.ok(s.network.Replicate(ctx, s.target, admin.NodeID(args[0])))
}

func (s *session) failover(ctx context.Context, args []string) error {
	mode := admin.FailoverMode(strings.ToUpper(strings.Join(args, " ")))
	if mode != admin.Coordinated && mode != admin.Force && mode != admin.Takeover {
		return errSyntax
	}
	return s.ok(s.network.Failover(ctx, s.target, mode))
}

// migrateSlots reads "SLOTSRANGE first last... NODE id", repeated.
func (s *session) migrateSlots(ctx context.Context, args []string) error {
	var moves []admin.Move
	for len(args) > 0 {
		node := slices.IndexFunc(args, func(arg string) bool { return strings.EqualFold(arg, "node") })
		if !strings.EqualFold(args[0], "slotsrange") || node < 0 || node == len(args)-1 {
			return errSyntax
		}
		slots, err := parseRanges(args[1:node])
		if err != nil {
			return err
		}
		moves = append(moves, admin.Move{Slots: slots, To: admin.NodeID(args[node+1])})
		args = args[node+2:]
	}
	return s.ok(s.network.MigrateSlots(ctx, s.target, moves))
}

func (s *session) cancelMigrations(ctx context.Context, _ []string) error {
	return s.ok(s.network.CancelMigrations(ctx, s.target))
}

func parseRanges(args []string) (admin.Slots, error) {
	if len(args) == 0 || len(args)%2 != 0 {
		return nil, errSyntax
	}
	var ranges []admin.SlotRange
	for pair := range slices.Chunk(args, 2) {
		first, firstErr := strconv.Atoi(pair[0])
		last, lastErr := strconv.Atoi(pair[1])
		if firstErr != nil || lastErr != nil || first < 0 || last < first || last >= admin.SlotCount {
			return nil, admin.Refusal("ERR Invalid or out of range slot")
		}
		ranges = append(ranges, admin.SlotRange{First: first, Last: last})
	}
	return admin.NewSlots(ranges...), nil
}
