package invariant

import (
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// story is something that breaks an invariant, and a difference that excuses it.
type story struct {
	about   string
	breaks  Name
	excused string
	play    func(s *theatre, excused bool)
}

func when(excused bool, do func()) {
	if excused {
		do()
	}
}

func hang(v *world.Server) { v.Hung = true }

func (s *theatre) makeReady(name string) {
	pod := s.member(name).Pod.DeepCopy()
	pod.Status.Conditions = []corev1.PodCondition{{Type: corev1.PodReady, Status: corev1.ConditionTrue}}
	s.member(name).Pod = pod
}

func cutOff(v *world.Server) { v.Partitioned = true }

var stories = []story{
	{"a survivor is wiped", WritesSurvive, "Valkey elected its sibling", func(s *theatre, excused bool) {
		s.add("r2", 0, "b", replicaOf("p0"))
		s.damage()
		s.kill("p0")
		when(excused, func() { s.notice(world.Elected, "r2") })
		s.notice(world.Discarded, "r0")
	}},
	{"an old primary drops writes", WritesSurvive, "it was cut off when it took them", func(s *theatre, excused bool) {
		s.set("p0", cutOff)
		notice := world.Notice{Kind: world.Discarded, Cluster: demo, Member: "p0", Writes: 3, CutOff: 2}
		when(excused, func() { notice.CutOff = 3 })
		s.Noticed(notice)
	}},
	{"a newcomer is promoted", NoEmptyPromotion, "no copy lives", func(s *theatre, excused bool) {
		s.add("n", 0, "a", world.Server{Replica: true, Primary: "p0"})
		s.damage()
		s.kill("p0")
		when(excused, func() { s.kill("r0") })
		s.look()
		s.force("n")
	}},
	{"a hung shard is abandoned", NoEmptyPromotion, "it hung for long enough", func(s *theatre, excused bool) {
		s.add("n", 0, "a", world.Server{})
		s.damage()
		s.set("p0", hang)
		s.set("r0", hang)
		s.wait(time.Minute)
		when(excused, func() { s.wait(time.Minute) })
		s.look()
		s.command("n", world.Call{Verb: world.ClaimSlots, Slots: lowSlots})
	}},
	{"a primary that only the operator cannot reach is overthrown", NoForcedFailover, "it hangs", func(s *theatre, excused bool) {
		s.set("p0", func(v *world.Server) { v.Hidden, v.Hung = true, excused })
		s.look()
		s.force("r0")
	}},
	{"a busy primary is overthrown", NoHastyFailover, "the node timeout has passed", func(s *theatre, excused bool) {
		s.makeReady("p0")
		s.set("p0", hang)
		s.wait(4 * time.Second)
		when(excused, func() { s.wait(time.Second) })
		s.look()
		s.force("r0")
	}},
	{"a primary that has just vanished is overthrown", NoHastyFailover, "its host has gone, and not its proxy", func(s *theatre, excused bool) {
		s.makeReady("p0")
		s.set("p0", func(v *world.Server) { v.Hidden, v.Partitioned, v.ProxyDown = true, true, !excused })
		s.look()
		s.force("r0")
	}},
	{"a lagging replica is promoted", FreshestPromoted, "the other is out of reach", func(s *theatre, excused bool) {
		s.add("r2", 0, "b", replicaOf("p0"))
		s.kill("p0")
		s.set("r2", func(v *world.Server) { v.Offset, v.Hidden = 100, excused })
		s.look()
		s.force("r0")
	}},
	{"the last copy is deleted", LastCopyKept, "the other died after the pass looked", func(s *theatre, excused bool) {
		s.damage()
		s.kill("p0")
		when(!excused, s.look)
		s.deletePod("r0")
	}},
	{"a serving primary is deleted", HandOverFirst, "it hangs", func(s *theatre, excused bool) {
		s.damage()
		when(excused, func() { s.set("p0", hang) })
		s.deletePod("p0")
	}},
	{"a dead primary is forgotten", PromoteBeforeForget, "its replica has taken over", func(s *theatre, excused bool) {
		s.damage()
		s.set("p0", hang)
		when(excused, func() { s.failOver("p0", "r0") })
		s.kill("p0")
		s.look()
		s.command("p1", world.Call{Verb: world.Forget, IDs: []admin.NodeID{"p0"}})
	}},
	{"a shard gets two successors", MembersBounded, "the first has died", func(s *theatre, excused bool) {
		s.add("n", 0, "a", world.Server{})
		when(excused, func() { s.kill("n") })
		s.create("n2", 0)
	}},
	{"a shard too many is added", MembersBounded, "it was asked for", func(s *theatre, excused bool) {
		when(excused, func() { s.edit(func(c *v1alpha1.ValkeyCluster) { c.Spec.Shards = 3 }) })
		s.create("n", 2)
	}},
	{"a member is added and a shard handed over", OneAction, "in two passes", func(s *theatre, excused bool) {
		s.create("n", 0)
		when(excused, s.look)
		s.command("r1", world.Call{Verb: world.Failover})
	}},
	{"a member is added in passing", OneAction, "the pass reports it", func(s *theatre, excused bool) {
		s.create("n", 0)
		pass := world.Pass{Serial: s.pass}
		when(excused, func() { pass.Action = "AddMembers" })
		s.Passed(pass)
	}},
	{"a member meets another cluster's", ClustersApart, "it is no cluster's", func(s *theatre, excused bool) {
		other := &world.Cluster{Key: types.NamespacedName{Name: "other"}, Members: []world.Member{{Name: "x", Server: &world.Server{ID: "x"}}}}
		when(!excused, func() { s.others = append(s.others, other) })
		s.set("p0", func(v *world.Server) { v.Knows = []admin.NodeID{"x"} })
	}},
	{"the operator panics", NoPanic, "it was only restarted", func(s *theatre, excused bool) {
		s.notice(map[bool]world.NoticeKind{false: world.Crashed, true: world.Restarted}[excused], "")
	}},
	{"a status is written", StillAtRest, "all has not settled", func(s *theatre, excused bool) {
		when(!excused, s.Rest)
		s.call(world.Call{Verb: world.PatchStatus, Object: s.object})
	}},

	{"writes go with a process", NothingLost, "it crashed", func(s *theatre, excused bool) {
		when(excused, s.damage)
		s.notice(world.Perished, "p0")
	}},
	{"writes go with an evicted pod", NothingLost, "the operator was down", func(s *theatre, excused bool) {
		s.evict("p0")
		when(excused, func() { s.Disturb(demo, Hindered, nil) })
		s.notice(world.Perished, "p0")
	}},
	{"writes do not read back", NothingLost, "there was a fault since all last settled", func(s *theatre, excused bool) {
		s.crash("r0")
		when(!excused, s.Settled)
		s.Audited(demo, world.Ledger{Lost: 1})
	}},
	{"a migration evicts keys", NothingEvicted, "that is allowed", func(s *theatre, excused bool) {
		when(excused, func() {
			s.edit(func(c *v1alpha1.ValkeyCluster) {
				c.Annotations = map[string]string{v1alpha1.AnnotationAllowEviction: "true"}
			})
		})
		s.notice(world.Evicted, "p0")
	}},
	{"a migrating shard is handed over", NoOverlap, "the migration has ended", func(s *theatre, excused bool) {
		s.set("p0", func(v *world.Server) { v.Migrating = true })
		s.look()
		when(excused, func() { s.set("p0", func(v *world.Server) { v.Migrating = false }) })
		s.command("r0", world.Call{Verb: world.Failover})
	}},
	{"a replica is retired", CopiesKept, "its successor has synced", func(s *theatre, excused bool) {
		s.add("n", 0, "b", world.Server{Replica: true, Primary: "p0", Synced: excused})
		s.look()
		s.deletePod("r0")
	}},
	{"a shard fails over twice", OneFailover, "for two edits", func(s *theatre, excused bool) {
		s.Edited()
		when(excused, s.Edited)
		s.failOver("p0", "r0")
		s.failOver("r0", "p0")
	}},
	{"two shards have a successor", OneShardInMotion, "a Node is cordoned, and the first successor has no pod", func(s *theatre, excused bool) {
		s.hosts[1] = s.hosts[1].DeepCopy()
		s.hosts[1].Spec.Unschedulable = excused
		s.members = slices.Insert(s.members, 0, world.Member{Name: "n", Node: node("n", 0)})
		s.show()
		s.look()
		s.create("n2", 1)
	}},
	{"a roll leaves a shard in one zone", ZonesKept, "only one is allowed", func(s *theatre, excused bool) {
		when(excused, func() {
			s.edit(func(c *v1alpha1.ValkeyCluster) { c.Spec.Placement = &v1alpha1.Placement{Zones: []string{"a"}} })
		})
		s.add("n", 0, "a", replicaOf("p0"))
		s.look()
		s.deletePod("r0")
	}},
	{"a new shard lands in one zone", ZonesKept, "spread is only preferred", func(s *theatre, excused bool) {
		for _, name := range []string{"s", "t"} {
			member := world.Member{Name: name, Shard: 2, Host: "a", Zone: "a", Node: node(name, 2)}
			when(!excused, func() { member.Node.Spec.Placement.ZoneSpread = v1alpha1.ZoneSpreadRequired })
			s.members = append(s.members, member)
			s.show()
		}
	}},
	{"slots move there and back", NoNeedlessMoves, "the target changed midway", func(s *theatre, excused bool) {
		s.edit(func(c *v1alpha1.ValkeyCluster) { c.Spec.Shards = 1 })
		s.move(highSlots.Lowest(5), "p1", "p0")
		when(excused, func() { s.edit(func(c *v1alpha1.ValkeyCluster) { c.Spec.Shards = 2 }) })
		s.move(highSlots.Lowest(5), "p0", "p1")
	}},
	{"a client is sent nowhere", ClientsFindTheWay, "a pod was evicted", func(s *theatre, excused bool) {
		when(excused, func() { s.evict("p0") })
		s.notice(world.Misdirected, "p0")
	}},
}

func TestEachInvariantFailsUnlessExcused(t *testing.T) { tell(t, stories) }

func tell(t *testing.T, stories []story) {
	for _, story := range stories {
		t.Run(story.about, func(t *testing.T) {
			g, guilty, innocent := NewWithT(t), newTheatre(true), newTheatre(true)
			story.play(guilty, false)
			g.Expect(guilty.Violation()).To(HaveField("Name", story.breaks))
			story.play(innocent, true)
			g.Expect(innocent.Violation()).To(BeNil(), story.excused)
		})
	}
}

func TestAnInexactTruthGetsTimeToCatchUp(t *testing.T) {
	for _, syncs := range []bool{false, true} {
		s := newTheatre(false)
		s.add("n", 0, "b", world.Server{Replica: true, Primary: "p0"})
		s.deletePod("r0")
		s.set("n", func(v *world.Server) { v.Synced = syncs })
		s.wait(truthLag)
		NewWithT(t).Expect(s.Violation() == nil).To(Equal(syncs))
	}
}

func TestPasswordsAreFoundWhereverTheyAreWritten(t *testing.T) {
	const password = "correct-horse-battery"
	conf, annotated := node("n", 0), node("n", 0)
	conf.Spec.ValkeySettings = map[string]string{"primaryauth": password}
	annotated.Annotations = map[string]string{"note": password}
	writing := func(verb world.Verb, object client.Object) func(*theatre) {
		return func(s *theatre) { s.call(world.Call{Verb: verb, Object: object}) }
	}
	for name, leak := range map[string]func(*theatre){
		"ValkeyNode": writing(world.Create, conf),
		"annotation": writing(world.Relabel, annotated),
		"ConfigMap":  writing(world.Patch, &corev1.ConfigMap{Data: map[string]string{"users.acl": ">" + password}}),
		"Secret":     writing(world.Create, &corev1.Secret{Data: map[string][]byte{"copy": []byte(password)}}),
		"pod":        writing(world.Create, &corev1.Pod{Spec: corev1.PodSpec{Containers: []corev1.Container{{Args: []string{password}}}}}),
		"Event":      writing(world.Create, &corev1.Event{Message: "AUTH " + password}),
		"status":     writing(world.PatchStatus, &v1alpha1.ValkeyCluster{Status: v1alpha1.ValkeyClusterStatus{Timers: []v1alpha1.Timer{{Error: password}}}}),
		"reason":     func(s *theatre) { s.Passed(world.Pass{Pass: controllers.Pass{Reason: password}}) },
	} {
		g, s := NewWithT(t), newTheatre(true)
		writing(world.Create, &corev1.Secret{ObjectMeta: objectMeta("demo-operator-auth"), Data: map[string][]byte{"repl-password": []byte(password)}})(s)
		g.Expect(s.Violation()).To(BeNil())
		leak(s)
		g.Expect(s.Violation()).To(HaveField("Name", PasswordsSecret), name)
	}
}

func TestUnsettledSaysWhatIsUnfinished(t *testing.T) {
	NewWithT(t).Expect(newTheatre(true).Unsettled(nil)).To(BeEmpty())
	for words, change := range map[string]func(*theatre){
		"older spec":          func(s *theatre) { s.edit(func(*v1alpha1.ValkeyCluster) {}) },
		"only 8192 slots":     func(s *theatre) { s.kill("p0") },
		"3 are synced copies": func(s *theatre) { s.set("r0", func(v *world.Server) { v.LinkUp = false }) },
		"not an even share":   func(s *theatre) { s.move(highSlots.Lowest(1), "p1", "p0") },
		"r0 does not answer":  func(s *theatre) { s.set("r0", hang) },
		"p1 is migrating":     func(s *theatre) { s.set("p1", func(v *world.Server) { v.Migrating = true }) },
		"knows 4 other nodes": func(s *theatre) { s.set("p1", func(v *world.Server) { v.Knows = make([]admin.NodeID, 4) }) },
		"under maintenance":   func(s *theatre) { s.hosts[0].Spec.Unschedulable = true },
		"does not allow":      func(s *theatre) { s.object.Spec.Placement = &v1alpha1.Placement{Zones: []string{"a"}} },
		"runs stale, not": func(s *theatre) {
			s.member("r1").Pod.Spec.Containers = []corev1.Container{{Name: "valkey", Image: "stale"}}
		},
		"mover is shutting down": func(s *theatre) {
			s.shown.Movers = []*corev1.Pod{{ObjectMeta: metav1.ObjectMeta{Name: "mover", DeletionTimestamp: &metav1.Time{}}}}
		},
		"and 3 are asked for": func(s *theatre) { s.object.Spec.Shards = 3 },
		"and 2 are asked for": func(s *theatre) { s.object.Spec.ReplicasPerShard = 2 },
		"Node a is not Ready": func(s *theatre) { s.hosts[0].Status.Conditions = nil },
		"type of endpoint":    func(s *theatre) { s.object.Spec.TLS = &v1alpha1.TLS{} },
	} {
		s := newTheatre(true)
		change(s)
		NewWithT(t).Expect(s.Unsettled(nil)).To(ContainSubstring(words))
	}
}

func TestAForcedFailoverIsOpenUntilItIsWon(t *testing.T) {
	g, s := NewWithT(t), newTheatre(true)
	s.crash("p0")
	s.look()
	s.force("r0")
	g.Expect(s.ElectionsEnd()).To(Equal(s.at + 5*time.Second))
	s.set("r0", func(v *world.Server) { v.Replica, v.Slots, v.Epoch = false, lowSlots, 9 })
	g.Expect(s.ElectionsEnd()).To(BeZero())
}
