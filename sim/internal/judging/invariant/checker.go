package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/lineage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// truthLag is how far behind the truth of a world that is not exact may be.
const truthLag = 1500 * time.Millisecond

// Checker follows a run and keeps the first violation.
type Checker struct {
	// Tree is the members' history so far.
	Tree lineage.Tree
	// Menu must be replaced whenever the menu is edited.
	Menu Menu

	exact     bool
	now       time.Duration
	truth     *world.Truth
	violation *Violation
	clusters  []*watch
	// silenced holds the Nodes that have been down or isolated since all was last settled.
	silenced map[string]Disturbance
	counts   map[Name]*Count
	// edits counts those since all was last settled, for a cluster that is edited before it is first seen.
	edits     int
	resting   bool
	passes    map[uint64]*passWrites
	passwords []string
	// deferred holds the calls of an inexact world until its truth has caught up with them.
	deferred []world.Call
}

// watch is what the checker remembers of one cluster.
type watch struct {
	*lineage.Family
	checker *Checker
	seen    *world.Cluster
	members []standing
	episode
	lost int64
	// landing is the harm that has been told of since the last truth.
	landing Disturbance
	// unguardedUntil is by when the operator must have put back a disruption budget that someone deleted.
	unguardedUntil time.Duration
	links          []link
	refused        refusal
	// given has what the operator has set on each running member, by the UID of its record.
	given map[types.UID]admin.LiveSettings
	// undoable are the builds that it had earlier in a roll-out which a paused cluster keeps from ending. An undo needs no wave.
	undoable []build
	// builds and placement save working out the same again at every step.
	builds    map[*v1alpha1.ValkeyNode]build
	placement placement
}

// standing is what the checker remembers of one member.
type standing struct {
	// ailing is true while it hangs or is partitioned, and ailedUntil is when that last ended.
	ailing     bool
	ailedUntil time.Duration
	spell      spell
	// unseen is true while the operator cannot reach it. Short spells in reach do not reset unseenSince.
	unseen                   bool
	unseenSince, unseenUntil time.Duration
	// troubled is true if it has been either since all was last settled.
	troubled bool
	// passedOver is true if another has rightly taken its slots or its primary's, so that what it alone holds is doomed.
	passedOver bool
	// followed is its primary when it was passed over.
	followed admin.NodeID
	// deposed is true if it was a primary then.
	deposed bool
	// doomed are the slots that were given away without it, until it has them from their new owner.
	doomed admin.Slots
	// sent are the slots that a migration has taken from its primary since all was last settled.
	sent admin.Slots
	// received are the slots that a migration last brought it, at receivedAt.
	received   admin.Slots
	receivedAt time.Duration
	// copied is true from its first sync for as long as it keeps those keys, whomever it follows since.
	copied bool
	// standsIn is true from its taking slots that a fault has left without a copy, until its pod is ready.
	standsIn bool
	// dismissed is true once the operator has deleted it or shut it down, and ousted if someone else did so first.
	dismissed, ousted bool
	// condemned is true once its cluster has been deleted with it. Its server may outlive both.
	condemned bool
	// candidateUntil is when the last forced failover that it was asked for expires.
	candidateUntil time.Duration
	// podRefused is true once an attempt to create its pod has failed.
	podRefused bool
	// unreadyAt is when its pod last turned unready.
	unreadyAt time.Duration
	// pod, node and running are as in the last truth.
	pod       *corev1.Pod
	node      *v1alpha1.ValkeyNode
	running   bool
	knows     []admin.NodeID
	fullSyncs int
	placed    bool
}

// New returns a checker for a world that is exact, or not.
func New(exact bool) *Checker {
	return &Checker{exact: exact, truth: &world.Truth{}, silenced: map[string]Disturbance{}, counts: map[Name]*Count{}, passes: map[uint64]*passWrites{}}
}

// Violation returns the first violation, or nil.
func (c *Checker) Violation() *Violation { return c.violation }

func (c *Checker) fail(name Name, format string, args ...any) {
	if c.violation == nil {
		c.violation = &Violation{Name: name, At: c.now, Message: fmt.Sprintf(format, args...)}
	}
}

func (c *Checker) watch(key types.NamespacedName) *watch {
	for _, w := range c.clusters {
		if w.Key == key {
			return w
		}
	}
	w := &watch{Family: c.Tree.Family(key), checker: c, episode: newEpisode(c.edits), builds: map[*v1alpha1.ValkeyNode]build{}}
	c.clusters = append(c.clusters, w)
	return w
}

func (w *watch) standing(life *lineage.Life) *standing {
	for len(w.members) <= life.Birth {
		w.members = append(w.members, standing{})
	}
	return &w.members[life.Birth]
}

func (w *watch) standingOf(m *world.Member) *standing { return w.standing(w.Admit(m.Name, m.Shard)) }

// Changed takes in the next truth, and returns the slots that have changed hands.
func (c *Checker) Changed(truth *world.Truth) []lineage.Transfer {
	c.now, c.truth = max(c.now, truth.At), truth
	transfers := c.Tree.Update(truth)
	for _, cluster := range truth.Clusters {
		if w := c.watch(cluster.Key); cluster != w.seen {
			w.seen = cluster
			w.follow(cluster)
		}
	}
	for _, transfer := range transfers {
		w := c.watch(transfer.Family.Key)
		w.noteSent(transfer)
		w.noteTakenBack(transfer)
		w.checkTransfer(transfer)
	}
	for _, w := range c.clusters {
		w.landing = 0
		w.dropEndedLinks()
	}
	for len(c.deferred) > 0 && c.now >= c.deferred[0].At+truthLag {
		c.judge(c.deferred[0], c.deferred[0].Before, truth)
		c.deferred = c.deferred[1:]
	}
	return transfers
}

// inReachLongEnough is how long a member must answer for the operator to be sure to have noticed.
const inReachLongEnough = 15 * time.Second

func (w *watch) follow(cluster *world.Cluster) {
	now := w.checker.now
	w.widen(cluster)
	w.traceVanished()
	for i := range cluster.Members {
		m := &cluster.Members[i]
		s := w.standingOf(m)
		w.trace(m, s)
		if !s.placed && m.Host != "" {
			s.placed = true
			w.checkPlacement(cluster, m)
		}
		if m.Server == nil {
			continue
		}
		s.condemned = s.condemned || cluster.Deleted() && m.Retired()
		s.spell.follow(m.Server, now)
		ailing, unseen := m.Server.Hung || m.Server.Partitioned, !m.Reachable()
		if s.ailing && !ailing {
			s.ailedUntil = now
		}
		if s.unseen && !unseen {
			s.unseenUntil = now
		} else if unseen && !s.unseen && (s.unseenUntil == 0 || now-s.unseenUntil > inReachLongEnough) {
			s.unseenSince = now
		}
		s.ailing, s.unseen, s.troubled = ailing, unseen, s.troubled || ailing || unseen
		if ailing && len(m.Server.Slots) > 0 {
			w.passOverUntold(cluster, m)
		}
		s.standsIn = s.standsIn && !podIs(m.Pod, corev1.PodReady, corev1.ConditionTrue)
		w.followSync(m, s)
		if !world.SameSlice(s.knows, m.Server.Knows) {
			s.knows = m.Server.Knows
			w.checkCompany(m)
		}
	}
}

// checkCompany: no server knows a member of another cluster.
func (w *watch) checkCompany(m *world.Member) {
	for _, other := range w.checker.Tree.Families {
		if other == w.Family {
			continue
		}
		w.checker.judged(ClustersApart)
		for _, life := range other.Lives {
			if life.Running && slices.Contains(m.Server.Knows, life.Server.ID) {
				w.checker.fail(ClustersApart, "%s of cluster %s has met %s of cluster %s", m.Name, w.Key.Name, life.Name, other.Key.Name)
			}
		}
	}
}

// Called judges one of the operator's writes.
func (c *Checker) Called(call world.Call) {
	c.now = max(c.now, call.At)
	if c.resting {
		c.fail(StillAtRest, "all had settled and nothing changed, yet the operator sent %s", Describe(call))
	}
	c.checkPasswords(call)
	c.notePassWrite(call)
	c.noteOwnAct(call)
	c.checkRefusal(call)
	c.noteSettings(call)
	c.notePodRefused(call)
	switch {
	case call.Failed || call.Before == nil || call.Verb == world.Relabel || call.Verb == world.PatchStatus:
	case !c.exact:
		c.deferred = append(c.deferred, call)
	case call.Looked == nil:
		c.judge(call, call.Before, call.Before)
	default:
		c.judge(call, call.Looked, call.Before)
	}
}

// noteOwnAct keeps what the operator has set going, so that it is not taken for a fault.
func (c *Checker) noteOwnAct(call world.Call) {
	if call.Failed || call.Before == nil || call.Verb != world.MigrateSlots && call.Verb != world.ShutDown && meaningOf(call) != removing {
		return
	}
	w := c.subject(call)
	switch {
	case w == nil:
	case call.Verb == world.MigrateSlots:
		w.noteMigration(call)
	case call.Verb == world.ShutDown:
		w.standingOf(recipient(call, call.Before.Cluster(w.Key))).dismissed = true
	case w.Life(call.Object.GetName()) != nil:
		w.standing(w.Life(call.Object.GetName())).dismissed = true
	}
}

// moment is a call and its cluster at two instants. The operator acted on something between them.
type moment struct {
	world.Call
	early, late *world.Cluster
	// earlyAt is a time no later than early's.
	earlyAt time.Duration
}

// throughout reports whether something was so at both instants.
func (m moment) throughout(so func(*world.Cluster) bool) bool { return so(m.early) && so(m.late) }

func (c *Checker) judge(call world.Call, early, late *world.Truth) {
	w := c.subject(call)
	if w == nil || call.Before.Cluster(w.Key).Deleted() || late.Cluster(w.Key).Deleted() {
		return
	}
	m := moment{call, early.Cluster(w.Key), late.Cluster(w.Key), call.Began}
	if !c.exact {
		m.earlyAt = call.At - truthLag
	}
	switch call.Verb {
	case world.Create:
		if node, isNode := call.Object.(*v1alpha1.ValkeyNode); isNode {
			w.checkAddition(m, node)
		}
	case world.Delete:
		w.checkDeletion(m)
	case world.ShutDown:
		w.checkShutDown(m)
	case world.Failover:
		w.checkFailover(m)
	case world.AddSlots, world.ClaimSlots:
		w.checkClaim(m)
	case world.Forget:
		w.checkForget(m)
	}
}

// subject returns the cluster that a call is about, or nil.
func (c *Checker) subject(call world.Call) *watch {
	for _, w := range c.clusters {
		if call.Object != nil && world.ClusterOf(call.Object) == w.Key || call.Object == nil && recipient(call, call.Before.Cluster(w.Key)) != nil {
			return w
		}
	}
	return nil
}

// recipient returns the member that a command reached, or nil.
func recipient(call world.Call, cluster *world.Cluster) *world.Member {
	found := cluster.Where(func(m *world.Member) bool { return m.Server != nil && m.Server.Addr == call.Target.Addr.Addr() })
	if len(found) == 0 {
		return nil
	}
	return found[0]
}

// Passed judges a pass that has ended.
func (c *Checker) Passed(pass world.Pass) {
	c.now = max(c.now, pass.At)
	c.judged(NoPanic)
	if c.resting {
		c.judged(StillAtRest)
	}
	c.checkText(pass.Reason, "the reason of a pass")
	if pass.Err != nil {
		c.checkText(pass.Err.Error(), "the error of a pass")
	}
	c.checkOneAction(pass)
	c.noteRefusalTold(pass)
}

// Noticed judges what servers and clients went through.
func (c *Checker) Noticed(notice world.Notice) {
	c.now = max(c.now, notice.At)
	if notice.Kind == world.Crashed {
		c.fail(NoPanic, "%s", notice.Detail)
	}
	c.checkTransferred(notice)
	if notice.Member == "" {
		return
	}
	w := c.watch(notice.Cluster)
	life := w.Life(notice.Member)
	if life == nil || w.Now.Deleted() {
		return
	}
	switch notice.Kind {
	case world.Elected:
		w.noteElection(life)
	case world.Discarded, world.Perished:
		w.checkLoss(life, notice)
	case world.OutOfMemory:
		w.checkKill(life, notice)
	case world.Evicted:
		if c.binds(NothingEvicted, w.mustNotEvict(life.Shard) && !notice.InBurst) {
			c.fail(NothingEvicted, "%s evicted %d keys during a migration, and the cluster does not allow eviction", life.Name, notice.Writes)
		}
	case world.Misdirected:
		w.checkDirections(life, notice)
	}
}

func (w *watch) mustNotEvict(shard int) bool {
	return w.disturbance(shard).lossless() && !w.evictionAllowed
}

// checkDirections: a client is sent nowhere only if a fault has touched the member that it is sent to,
// or the shard that this stands in for, or has cut the sender off from the news.
// The truth does not show the Service, so meddling may have cost any name but that of a member whom the operator removed.
func (w *watch) checkDirections(sender *lineage.Life, notice world.Notice) {
	name, _, _ := strings.Cut(cmp.Or(notice.Meant, notice.Detail), ".")
	named := cmp.Or(w.Life(name), sender)
	// Healing does not wait for a port.
	healing := w.standing(named).standsIn || w.stoodIn[named.Shard] && notice.NoPort
	untouched := w.disturbance(named.Shard).orderly() && !healing
	// A load balancer that is not allowed goes, whether or not the operator can tell the members.
	untold := w.barred && w.told&Hindered != 0
	cutOff := w.standing(sender).cutOffSince(w.checker.now)
	if w.checker.binds(ClientsFindTheWay, untouched && !cutOff && !untold && (w.told&Upset == 0 || w.standing(named).dismissed)) {
		w.checker.fail(ClientsFindTheWay, "%s sent a client to %q, which %s", sender.Name, notice.Detail, cmp.Or(notice.Why, "does not resolve"))
	}
}

// Rest says that all has settled and that nothing will disturb it again.
func (c *Checker) Rest() { c.resting = true }
