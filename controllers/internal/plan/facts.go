package plan

import (
	"strings"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// facts are the snapshot, and what several rules depend on, worked out once.
type facts struct {
	*model.Snapshot
	rosters []*roster
	orphans []orphan
	reshape reshape
	budget  budget
	zones   tally
	// someUnnamed is true while a member in the gossip announces no hostname.
	someUnnamed bool
	// unfit holds the members that answer, but have to be replaced all the same.
	unfit map[*model.Member]model.Displacement
	// unreadyForNow is one that will be unfit unless its pod turns ready.
	unreadyForNow *model.Member
	// outvoted holds the nodes that some members have long credited with slots that another now serves.
	outvoted []admin.NodeID
	// live holds the outdated members that need no successor, with the settings that they lack.
	live map[*model.Member]map[admin.Setting]string
}

// assess works the facts out. Some take time to show, so it runs timers too.
func (p *planner) assess() {
	p.budget.hold = p.Hold
	p.findLiveChanges()
	p.takeRosters()
	p.findOrphans()
	p.findUnfit()
	p.findOutvoted()
	p.assessSyncs()
	p.trackLag()
	p.assessReshape()
	for _, r := range p.rosters {
		r.state = p.stateOf(r)
	}
	p.drawUpBudget()
	p.keepFailedStarts()
	p.keepRecentOrders()
	p.someUnnamed = model.First(p.Members, func(m *model.Member) bool { return m.ID != "" && !hasName(m) }) != nil
}

// keepRecentOrders remembers hand-overs and migrations for as long as they may be under way unseen.
func (p *planner) keepRecentOrders() {
	if len(p.Cluster.Status.Timers) == 0 {
		return
	}
	for _, r := range p.rosters {
		if p.askedToHandOver(r.Shard) {
			p.wakeAt(p.endOf(p.keep(handOverKey(r.Shard)).Key, handOverTime))
		}
	}
	if len(p.reshape.moves) > 0 && p.within(moveSlotsRule, migrationEcho) {
		p.keep(moveSlotsRule)
	}
}

// Brief tells the observer what it needs to know of the planner's timers.
func Brief(cluster *v1alpha1.ValkeyCluster) model.Brief {
	return model.Brief{
		// A status that was lost may have told of one.
		Migrating: model.FindTimer(cluster, moveSlotsRule) != nil || model.FindTimer(cluster, stallTimer) != nil || cluster.Status.State == "",
		Unborn: func(member string) model.Trouble {
			switch last := model.FindTimer(cluster, startPodsRule); {
			case last == nil || last.Error == "":
				return model.Trouble{}
			// All of a member's objects have names that start with its own.
			case last.Cause == v1alpha1.CauseNameTaken && strings.HasPrefix(last.Object, member):
				return model.Trouble{Cause: model.NameInUse, Detail: last.Error}
			default:
				return model.Trouble{Cause: model.PodRefused, Detail: last.Error}
			}
		},
	}
}
