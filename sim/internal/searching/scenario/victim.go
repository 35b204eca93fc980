package scenario

import (
	"fmt"
	"regexp"
	"slices"
	"strconv"
	"strings"
)

// Victims picks members, or Nodes, by meaning. Where Nodes are wanted, members stand for the
// Nodes they are on; where members are, a zone or a Node stands for the members on it.
type Victims []Victim

// Victim is one phrase, such as "primary of shard 1" or "zone-b".
type Victim struct {
	// Who is empty if Place is set.
	Who Who
	// Shard counts the shards that exist, from zero. It is AnyShard if the phrase names none.
	Shard int
	// Place is a zone or a Node.
	Place string
}

// AnyShard is the Shard of a phrase that names none.
const AnyShard = -1

// Who is the part of a phrase that picks among members.
type Who string

// The words for members. Where several would fit a singular one, it is the oldest.
const (
	All             Who = "all"
	Members         Who = "members"
	Primary         Who = "primary"
	Primaries       Who = "primaries"
	Replica         Who = "replica"
	LastReplica     Who = "last replica"
	Replicas        Who = "replicas"
	Newest          Who = "newest member"
	Syncing         Who = "syncing member"
	MigratingMember Who = "migrating member"
)

var (
	whos      = []Who{All, Members, Primary, Primaries, Replica, LastReplica, Replicas, Newest, Syncing, MigratingMember}
	shardPart = regexp.MustCompile(`^(?:(.+) of )?shard (\d{1,4})$`)
)

func (v *Victim) expand(text string) error {
	phrase := strings.Join(strings.Fields(text), " ")
	for _, filler := range []string{"the ", "a ", "node of ", "nodes of ", "the ", "a "} {
		phrase = strings.TrimPrefix(phrase, filler)
	}
	*v = Victim{Who: Who(phrase), Shard: AnyShard}
	if parts := shardPart.FindStringSubmatch(phrase); parts != nil {
		v.Who = Who(parts[1])
		if v.Who == "" {
			v.Who = Members
		}
		v.Shard, _ = strconv.Atoi(parts[2]) // The pattern admits only short numbers.
	}
	switch {
	case slices.Contains(whos, v.Who):
	case phrase != "" && !strings.Contains(phrase, " "):
		*v = Victim{Place: phrase, Shard: AnyShard}
	default:
		return fmt.Errorf("%q picks nobody: write a zone, a Node, \"shard N\", or one of %q with or without \"of shard N\"", text, whos)
	}
	return nil
}

func (v Victim) String() string {
	switch {
	case v.Place != "":
		return v.Place
	case v.Shard == AnyShard:
		return string(v.Who)
	case v.Who == Members:
		return fmt.Sprintf("shard %d", v.Shard)
	}
	return fmt.Sprintf("%s of shard %d", v.Who, v.Shard)
}

func (v *Victims) expand(text string) error {
	*v = make(Victims, 1)
	return (*v)[0].expand(text)
}

func (v Victims) String() string {
	phrases := make([]string, len(v))
	for i, victim := range v {
		phrases[i] = victim.String()
	}
	return strings.Join(phrases, ", ")
}
