package invariant

import (
	"slices"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Disturbance is what a fault excuses. Faults that only slow things down excuse nothing.
type Disturbance uint8

const (
	// Hindered: the operator is down, slow or cut off. One pass serves all shards, so this covers them all.
	Hindered Disturbance = 1 << iota
	// Cramped: a zone may have no room, so a member may have to go to another.
	Cramped
	// Upset: pods are evicted, or someone meddles with the operator's objects. Copies and
	// names come and go without the operator's say, but no write may be lost.
	Upset
	// Damaged: servers die, hang or are cut off from each other.
	Damaged
	// Mistimed: the operator's clock is wrong. That excuses only what is promised by the clock.
	Mistimed

	// harm is what befalls members.
	harm = Upset | Damaged
)

// orderly reports whether every change of members is the operator's own.
func (d Disturbance) orderly() bool { return d&harm == 0 }

// lossless reports whether no write may be lost. An evicted primary has five seconds, which
// a hindered operator may miss.
func (d Disturbance) lossless() bool { return d&Damaged == 0 && d&(Upset|Hindered) != Upset|Hindered }

// watched reports whether the operator can keep a primary within its memory.
func (d Disturbance) watched() bool { return d&(Hindered|Damaged) == 0 }

// Disturb tells of a fault in one cluster, which may have silenced the kubelets of some Nodes.
// It excuses a shard only once the truth shows that the fault has touched it.
func (c *Checker) Disturb(cluster types.NamespacedName, d Disturbance, silenced []string) {
	w := c.watch(cluster)
	w.told, w.landing = w.told|d, w.landing|d&harm
	for _, host := range silenced {
		c.silenced[host] |= d
	}
	// The next truth is looked at even if this cluster has not changed in it.
	w.seen = nil
}

// disturbance returns what is excused in one shard.
func (w *watch) disturbance(shard int) Disturbance {
	// A truth that lags may show a victim only after what followed from the fault.
	if !w.checker.exact {
		return w.told | w.touched[shard]
	}
	return w.told&Hindered | w.touched[shard]
}

// touch excuses a shard, and the other end of any migration that the shard is running.
func (w *watch) touch(shard int, d Disturbance) {
	if d == 0 {
		return
	}
	w.touched[shard] |= d
	for _, partner := range w.partnersOf(shard) {
		w.touched[partner] |= d & harm
	}
}

// trace finds the marks that the faults told so far have left on a member. The operator's own deletions leave none.
func (w *watch) trace(m *world.Member, s *standing) {
	marks := w.checker.silenced[m.Host]
	// What changes in the very step of a fault is its victim.
	if m.Pod != s.pod || m.Node != s.node || m.Server == nil && s.running {
		marks |= w.landing
	}
	if m.Server != nil && (m.Server.Hung || m.Server.Partitioned) {
		marks |= Damaged
	}
	// Drains and taints remove pods later, and probes fail later.
	if going := m.Pod != nil && m.Pod.DeletionTimestamp != nil || m.Pod == nil && s.pod != nil; going && !s.dismissed && !s.ousted {
		s.ousted = true
		if w.landing == 0 {
			marks |= w.told & harm
		}
		if w.slippedPastBudget(m) {
			marks |= Damaged
		}
	}
	turnedUnready := podIs(s.pod, corev1.PodReady, corev1.ConditionTrue) && podIs(m.Pod, corev1.PodReady, corev1.ConditionFalse)
	if w.told&(Upset|Cramped) != 0 && m.Pod != nil && !s.dismissed {
		if m.Server != nil && (sidecarDied(m.Pod) || turnedUnready) {
			marks |= w.told & Upset
		}
		if podIs(m.Pod, corev1.PodScheduled, corev1.ConditionFalse) {
			marks |= w.told & Cramped
		}
	}
	if turnedUnready {
		s.unreadyAt = w.checker.now
	}
	if m.Server == nil && s.running {
		w.noteUntoldReceipt(w.Admit(m.Name, m.Shard))
	}
	s.pod, s.node, s.running = m.Pod, m.Node, m.Server != nil
	w.touch(m.Shard, marks)
}

// budgetLag is how long a disruption budget may go on counting a pod that has turned unready, or stay deleted.
const budgetLag = time.Second

// BudgetDeleted tells that someone has deleted one of a cluster's disruption budgets.
func (c *Checker) BudgetDeleted(cluster types.NamespacedName, at time.Duration) {
	c.watch(cluster).unguardedUntil = at + budgetLag
}

// slippedPastBudget reports whether a shard's last copy was evicted just as one had turned unready, or a budget had been deleted.
// Kubernetes goes by the budget's last count of healthy pods, and charges it nothing for an unready one.
func (w *watch) slippedPastBudget(m *world.Member) bool {
	copies := w.Now.Where(func(o *world.Member) bool { return o.Shard == m.Shard && o.HoldsCopy() })
	justUnready := func(o *world.Member) bool {
		s := w.standingOf(o)
		return podIs(o.Pod, corev1.PodReady, corev1.ConditionFalse) && (podIs(s.pod, corev1.PodReady, corev1.ConditionTrue) || w.checker.now < s.unreadyAt+budgetLag)
	}
	unguarded := w.checker.now < w.unguardedUntil || slices.ContainsFunc(copies, justUnready)
	return m.HoldsCopy() && w.told&Upset != 0 && unguarded && !slices.ContainsFunc(copies, func(o *world.Member) bool { return !o.Retired() })
}

// traceVanished finds the victims of which nothing is left.
func (w *watch) traceVanished() {
	for _, life := range w.Lives {
		if s := w.standing(life); life.Gone && (s.pod != nil || s.node != nil || s.running) {
			w.trace(&world.Member{Name: life.Name, Shard: life.Shard}, s)
		}
	}
}

func podIs(pod *corev1.Pod, kind corev1.PodConditionType, status corev1.ConditionStatus) bool {
	return pod != nil && slices.ContainsFunc(pod.Status.Conditions, func(c corev1.PodCondition) bool { return c.Type == kind && c.Status == status })
}

func sidecarDied(pod *corev1.Pod) bool {
	return slices.ContainsFunc(pod.Status.ContainerStatuses, func(s corev1.ContainerStatus) bool {
		return s.Name != "valkey" && s.State.Terminated != nil
	})
}
