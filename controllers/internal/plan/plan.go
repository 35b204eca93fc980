// Package plan decides what to do next for one cluster. It is a pure function of a snapshot:
// it has no client, clock or random source.
package plan

import (
	"time"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// These rules are named outside the list too.
const (
	promoteRule   = "promote-replica"
	startPodsRule = "start-pods"
	moveSlotsRule = "move-slots"
	setLiveRule   = "set-live"
)

// rules are in order of priority. Each checks its own safety and speaks for every shard,
// so a wait never hides an action further down.
var rules = []struct {
	name   string
	decide func(*planner)
}{
	// Nothing is decided on part of the members.
	{"take-back", (*planner).takeBack},
	{"begin-restore", (*planner).beginRestore},
	// Every slot has a working primary.
	{promoteRule, (*planner).promoteReplicas},
	{"rescue-primary", (*planner).rescuePrimaries},
	{"guard-memory", (*planner).guardMemory},
	{"guard-backup", (*planner).guardBackup},
	{"call-off-meeting", (*planner).callOffMeetings},
	{"assign-slots", (*planner).assignSlots},
	{"restart-slots", (*planner).restartSlots},
	{"outbid", (*planner).outbid},
	{"regain-access", (*planner).regainAccess},
	{"stop-mover", (*planner).stopMover},

	// Every shard has its replicas.
	{"grow-primary", (*planner).growPrimaries},
	{"put-back", (*planner).putBack},
	{"tune", (*planner).tune},
	{"meet", (*planner).meet},
	{"spread-slot-map", (*planner).spreadSlotMap},
	{"attach", (*planner).attach},
	{"remove-dead", (*planner).removeDead},
	{"give-up-lost", (*planner).giveUpLost},
	{"discard-newcomer", (*planner).discardNewcomers},
	{startPodsRule, (*planner).startPods},
	{"restore-replicas", (*planner).restoreReplicas},
	{"finish-leaving", (*planner).finishLeaving},
	{"shut-out", (*planner).shutOut},

	// Changes in place, which go on while planned changes are held.
	{"announce", (*planner).announce},
	{"withdraw", (*planner).withdraw},
	{"try-acl", (*planner).tryACL},
	{"load-acl", (*planner).loadACL},
	{"reload-tls", (*planner).reloadTLS},
	{"adopt-tls", (*planner).adoptTLS},
	{"rotate-credentials", (*planner).rotateCredentials},
	{"forget-stranger", (*planner).forgetStrangers},
	{"drain-node", (*planner).drainNodes},
	{"requested-failover", (*planner).requestedFailover},

	// Transfers, which take their turn between the steps of a planned change.
	{"refill", (*planner).refill},
	{"restore", (*planner).restore},
	{"schedule-backup", (*planner).scheduleBackups},
	{"back-up", (*planner).backUp},

	// Settings that need no new member.
	{setLiveRule, (*planner).setLive},

	// Shard count and slot balance.
	{"add-shard", (*planner).addShards},
	{"cancel-migration", (*planner).cancelMigrations},
	{"make-room", (*planner).makeRoom},
	{moveSlotsRule, (*planner).moveSlots},
	{"remove-shard", (*planner).removeShards},

	// Outdated members, surplus members, zone spread.
	{"roll", (*planner).roll},
	{"retire-surplus", (*planner).retireSurplus},
	{"spread-zones", (*planner).spreadZones},

	{"hold-deletion", (*planner).holdDeletion},
}

// Rules names the rules, in order of priority.
func Rules() []string {
	names := make([]string, len(rules))
	for i, rule := range rules {
		names[i] = rule.name
	}
	return names
}

// Step is an action and its reason or, without an action, a wait.
type Step struct {
	Rule    string
	Action  Action
	Reason  string
	Members []*model.Member
	// Blocked marks a wait that is unlikely to end by itself.
	Blocked bool
	// Warning marks an action that people should hear about.
	Warning bool
	// Loss must be in status before the action is taken.
	Loss *v1alpha1.DataLoss

	// attempts are the timers that taking the action sets.
	attempts []v1alpha1.Timer
	// failure is the timer that only its failure sets.
	failure v1alpha1.Timer
}

// Decision is the outcome of planning.
type Decision struct {
	// Step is the first action. Its Action is nil if there is none.
	Step Step
	// Wait is the first blocked wait, or else the first wait. Its Reason is empty if there is none.
	Wait Step
	// Poll is true if Valkey is worth asking again soon.
	Poll bool
	// Vigilant is true while a fork runs that may have to be stopped at short notice.
	Vigilant bool
	// Watched is the next pass's Watch.Since.
	Watched map[string]time.Time
	// Loss is one that has come to light, whatever the action.
	Loss *v1alpha1.DataLoss
	// Wake is the next time at which a timer could change the decision, or zero.
	Wake time.Time

	// Timers, Failover and RotateCredentials go into status, before the action is taken.
	Timers            []v1alpha1.Timer
	Failover          *v1alpha1.RequestStatus
	RotateCredentials *v1alpha1.RequestStatus
	// ACLRefusal is why Valkey would not take the wanted users.
	ACLRefusal string
	Backups    Backups
}

// Next decides.
func Next(s *model.Snapshot) Decision {
	p := &planner{facts: facts{Snapshot: s}}
	p.decision.Failover, p.decision.RotateCredentials = s.Cluster.Status.Failover, s.Cluster.Status.RotateCredentials
	p.carryBackupsOver()
	p.assess()
	for _, rule := range rules {
		p.rule = rule.name
		if rule.decide(p); p.halted {
			break
		}
	}
	p.decision.Timers = merged(p.kept, p.decision.Step.attempts...)
	return p.decision
}

// planner makes one decision. Its methods are the rules and their steps, which act, pause and keep
// timers. A question that changes nothing is a method of facts, which cannot reach the decision.
type planner struct {
	facts
	decision Decision
	rule     string
	// kept are the timers that some rule still needs. The others are dropped.
	kept []v1alpha1.Timer
	// halted is true if no further rule may decide.
	halted bool
	// pressedByBackup says which snapshot of a mover has had to be stopped, if any.
	pressedByBackup string
}

var afterFailure = backoff{first: 250 * time.Millisecond, most: 15 * time.Second}

// act proposes an action. One that has just failed waits instead, so that it cannot starve the rest.
func (p *planner) act(step Step) {
	step.Rule = p.rule
	if len(step.attempts) == 0 {
		key := p.rule
		if len(step.Members) > 0 && key != startPodsRule {
			key += "/" + step.Members[0].Name
		}
		failures := p.resume(key, "")
		if !p.due(failures, afterFailure) {
			p.blocked("%s", failures.Error)
			return
		}
		step.failure = p.another(failures)
	}
	if p.decision.Step.Action == nil {
		p.decision.Step = step
	}
}
