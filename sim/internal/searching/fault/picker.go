package fault

import (
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Picker finds victims in the step's cluster as it is now. With them it returns words for the
// timeline. An error means that the step cannot be taken, and has been reported.
type Picker interface {
	// Servers returns the pods of the victims whose server runs.
	Servers(victims scenario.Victims) (pods []types.NamespacedName, words string, err error)
	// Pods returns the pods of the victims that keep accepts.
	Pods(victims scenario.Victims, keep func(*world.Member) bool) (pods []types.NamespacedName, words string, err error)
	// Hosts returns the Nodes that are named, or that the members named are on.
	Hosts(victims scenario.Victims) (hosts []string, words string, err error)
	// Side returns one side of a cut. A zone or Node stands for all that is on it, now or later.
	Side(victims scenario.Victims) (pods []types.NamespacedName, hosts []string, words string, err error)
	// Shards returns the shards that own slots.
	Shards() []world.Shard
	// Serving fails unless the cluster serves every slot.
	Serving() error
	// Cannot gives the step up.
	Cannot(reason string) error
}

// atServers aims a fault at the running servers that a step names.
func atServers(victims func(*step) scenario.Victims) Aim {
	return func(s *step, pick Picker, f *Strike) (err error) {
		f.Pods, f.Words, err = pick.Servers(victims(s))
		return err
	}
}

// atHosts aims a fault at the Nodes that a step names.
func atHosts(victims func(*step) scenario.Victims) Aim {
	return func(s *step, pick Picker, f *Strike) (err error) {
		f.Hosts, f.Words, err = pick.Hosts(victims(s))
		return err
	}
}
