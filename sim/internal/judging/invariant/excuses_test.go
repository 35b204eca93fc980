package invariant

import (
	"os"
	"path/filepath"
	"regexp"
	"slices"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

func either(excused bool, ifExcused, otherwise string) string {
	if excused {
		return ifExcused
	}
	return otherwise
}

func (s *theatre) setCondition(name string, kind corev1.PodConditionType, status corev1.ConditionStatus) {
	pod := s.member(name).Pod.DeepCopy()
	pod.Status.Conditions = []corev1.PodCondition{{Type: kind, Status: status}}
	s.member(name).Pod = pod
	s.show()
}

func TestAFaultExcusesOnlyTheShardsThatItTouches(t *testing.T) {
	for about, strike := range map[string]func(s *theatre, victim string){
		"crash":     (*theatre).crash,
		"eviction":  (*theatre).evict,
		"hang":      func(s *theatre, victim string) { s.damage(); s.set(victim, hang) },
		"partition": func(s *theatre, victim string) { s.damage(); s.set(victim, cutOff) },
		"late eviction": func(s *theatre, victim string) {
			s.Disturb(demo, Upset, nil)
			s.wait(time.Second)
			s.terminate(victim)
		},
		"silent Node": func(s *theatre, victim string) {
			s.member(victim).Host = "c"
			s.Disturb(demo, Upset, []string{"c"})
			s.show()
		},
		"failing probe": func(s *theatre, victim string) {
			s.setCondition(victim, corev1.PodReady, corev1.ConditionTrue)
			s.Disturb(demo, Upset, nil)
			s.wait(time.Second)
			s.setCondition(victim, corev1.PodReady, corev1.ConditionFalse)
		},
	} {
		tell(t, []story{{about, CopiesKept, "it touched the same shard", func(s *theatre, excused bool) {
			s.add("x0", 0, "a", world.Server{})
			s.add("x1", 1, "a", world.Server{})
			strike(s, either(excused, "x0", "x1"))
			s.look()
			s.deletePod("r0")
		}}})
	}
}

func TestAnExcuseIsAsNarrowAsItsCause(t *testing.T) {
	tell(t, []story{
		{"writes go with a pod that the operator deleted", NothingLost, "it crashed", func(s *theatre, excused bool) {
			s.crash("r1")
			s.add("n", 0, "b", replicaOf("p0"))
			s.look()
			s.deletePod("r0")
			s.terminate("r0")
			when(excused, s.damage)
			s.notice(world.Perished, "r0")
		}},
		{"writes go with an evicted pod after a crash elsewhere", NothingLost, "it crashed too", func(s *theatre, excused bool) {
			s.crash("r1")
			s.evict("p0")
			when(excused, s.damage)
			s.notice(world.Perished, "p0")
		}},
		{"a source loses writes when its target dies", NothingLost, "the migration was running", func(s *theatre, excused bool) {
			s.migrate("p1", true)
			when(!excused, func() { s.migrate("p1", false) })
			s.crash("p1")
			s.notice(world.Perished, "p0")
		}},
		{"writes are not on their owner", NothingLost, "its shard had a crash", func(s *theatre, excused bool) {
			s.crash(either(excused, "r0", "r1"))
			s.Audited(demo, world.Ledger{Lost: 1, Astray: lowSlots.Lowest(1)})
		}},
		{"a forced failover wipes a sibling", WritesSurvive, "it was out of reach", func(s *theatre, excused bool) {
			s.add("r2", 0, "b", replicaOf("p0"))
			s.crash("p0")
			s.set("r2", func(v *world.Server) { v.Hidden = excused })
			s.look()
			s.force("r0")
			s.notice(world.Discarded, "r2")
		}},
		{"a sibling that was passed over is wiped", WritesSurvive, "it has not synced since", func(s *theatre, excused bool) {
			s.add("r2", 0, "b", replicaOf("p0"))
			s.crash("p0")
			s.notice(world.Elected, "r0")
			when(!excused, func() { s.set("r2", func(v *world.Server) { v.Primary = "r0" }) })
			s.notice(world.Discarded, "r2")
		}},
		{"a claim wipes a member that was empty", WritesSurvive, "it was out of reach", func(s *theatre, excused bool) {
			s.add("n", 0, "a", world.Server{})
			s.crash("r0")
			s.set("p0", func(v *world.Server) { v.Keys, v.Hidden = 0, excused })
			s.look()
			s.command("n", world.Call{Verb: world.ClaimSlots, Slots: lowSlots})
			s.notice(world.Discarded, "p0")
		}},
		{"an election wipes a migrating shard", WritesSurvive, "it was at the other end", func(s *theatre, excused bool) {
			s.add("p2", 2, "a", world.Server{})
			s.crash("r0")
			s.migrate(either(excused, "p1", "p2"), true)
			s.crash("p1")
			s.notice(world.Elected, "r1")
			s.notice(world.Discarded, "p0")
		}},
		{"a full zone costs a shard a zone", ZonesKept, "its own pod found no room", func(s *theatre, excused bool) {
			s.Disturb(demo, Cramped, nil)
			s.add("n", 0, "a", replicaOf("p0"))
			s.setCondition(either(excused, "n", "r1"), corev1.PodScheduled, corev1.ConditionFalse)
			s.look()
			s.deletePod("r0")
		}},
		{"a shard leaves a zone whose Node is silent", ZonesKept, "that was its only one", func(s *theatre, excused bool) {
			s.member("r0").Host = "gone"
			s.add("n", 0, "a", replicaOf("p0"))
			s.Disturb(demo, Damaged, []string{either(excused, "b", "c")})
			s.edit(func(*v1alpha1.ValkeyCluster) {})
			s.look()
			s.deletePod("r0")
		}},
		{"a source's replica drops keys that have moved", NothingLost, "their receiver has crashed", func(s *theatre, excused bool) {
			s.edit(func(c *v1alpha1.ValkeyCluster) { c.Spec.Shards = 1 })
			s.migrate("p1", true)
			s.move(lowSlots.Lowest(10), "p0", "p1")
			s.migrate("p1", false)
			when(excused, func() { s.crash("p1") })
			s.Noticed(world.Notice{Kind: world.Discarded, Cluster: demo, Member: "r0", Writes: 3, Slots: lowSlots.Lowest(10)})
		}},
		{"a source's replica drops keys after the receiver's crash", NothingLost, "all of them had moved", func(s *theatre, excused bool) {
			s.edit(func(c *v1alpha1.ValkeyCluster) { c.Spec.Shards = 1 })
			s.migrate("p1", true)
			s.move(lowSlots.Lowest(10), "p0", "p1")
			s.migrate("p1", false)
			s.crash("p1")
			slots := lowSlots.Lowest(11)
			when(excused, func() { slots = lowSlots.Lowest(10) })
			s.Noticed(world.Notice{Kind: world.Discarded, Cluster: demo, Member: "r0", Writes: 3, Slots: slots})
		}},
		{"a sibling with a higher offset is not promoted", FreshestPromoted, "it is a primary that was voted out", func(s *theatre, excused bool) {
			s.add("r2", 0, "b", replicaOf("p0"))
			when(excused, func() { s.notice(world.Elected, "r0") })
			s.Edited()
			s.set("r0", func(v *world.Server) { v.Replica, v.Slots, v.Epoch = false, lowSlots, 9 })
			s.set("r2", func(v *world.Server) { v.Primary = "r0" })
			s.crash("r0")
			s.set("p0", func(v *world.Server) { v.Replica, v.Synced, v.Slots, v.Primary, v.Offset = true, true, nil, "r0", 9 })
			s.look()
			s.force("r2")
		}},
		{"a client is sent to a name that is gone", ClientsFindTheWay, "the sender is cut off from the news", func(s *theatre, excused bool) {
			s.damage()
			s.set(either(excused, "p0", "r0"), cutOff)
			s.Noticed(world.Notice{Kind: world.Misdirected, Cluster: demo, Member: "p0", Detail: "p1.demo"})
		}},
		{"a client is sent to a pod, and not to its port", ClientsFindTheWay, "it took a dead shard's slots", func(s *theatre, excused bool) {
			s.add("n", 2, "a", world.Server{})
			s.setCondition("n", corev1.PodReady, corev1.ConditionTrue)
			s.crash("p0")
			s.crash("r0")
			s.look()
			when(excused, func() { s.command("n", world.Call{Verb: world.ClaimSlots, Slots: lowSlots}) })
			s.Noticed(world.Notice{Kind: world.Misdirected, Cluster: demo, Member: "p1", Meant: "n", NoPort: true})
		}},
		{"a client is sent to one that took a dead shard's slots", ClientsFindTheWay, "its pod has yet to be ready", func(s *theatre, excused bool) {
			s.add("n", 2, "a", world.Server{})
			s.crash("p0")
			s.crash("r0")
			s.look()
			s.command("n", world.Call{Verb: world.ClaimSlots, Slots: lowSlots})
			when(!excused, func() { s.setCondition("n", corev1.PodReady, corev1.ConditionTrue) })
			s.Noticed(world.Notice{Kind: world.Misdirected, Cluster: demo, Member: "p1", Detail: "n.demo"})
		}},
		{"the replica of a primary that was never told of its successor is wiped", WritesSurvive, "that one was on record", func(s *theatre, excused bool) {
			s.add("r2", 0, "b", replicaOf("p0"))
			when(excused, func() { s.member("r0").Node.Labels[v1alpha1.LabelRole] = v1alpha1.RolePrimary })
			s.damage()
			s.set("r0", func(v *world.Server) { *v = world.Server{ID: v.ID, Slots: lowSlots, Epoch: 9, Partitioned: true} })
			s.notice(world.Discarded, "r2")
		}},
		{"a refused setting is sent on once its member is let go", OneRefusal, "the operator died as it was refused", func(s *theatre, excused bool) {
			refused := world.Call{Verb: world.Configure, Failed: true, Refusal: "ERR CONFIG SET failed", Settings: map[admin.Setting]string{"loglevel": "loud"}}
			s.add("n", 0, "b", replicaOf("p0"))
			s.look()
			s.command("n", refused)
			when(!excused, func() { s.Passed(world.Pass{Serial: s.pass}) })
			s.look()
			s.deletePod("n")
			s.look()
			s.command("r0", refused)
		}},
		{"a primary claims slots that it had dropped", NoEmptyPromotion, "its replica has synced since", func(s *theatre, excused bool) {
			s.damage()
			s.set("p0", func(v *world.Server) { v.Slots, v.Keys = nil, 0 })
			s.set("r0", func(v *world.Server) { v.LinkUp = excused })
			s.look()
			s.command("p0", world.Call{Verb: world.ClaimSlots, Slots: lowSlots})
		}},
		{"a pod is deleted and a replica attached", OneAction, "for a promotion", func(s *theatre, excused bool) {
			s.crash("p0")
			s.look()
			s.deletePod("p0")
			s.command("r0", world.Call{Verb: world.Replicate})
			pass := world.Pass{Serial: s.pass}
			pass.Action = either(excused, "Promote", "Attach")
			s.Passed(pass)
		}},
		{"a drain starts a successor just after another", OneShardInMotion, "that one's pod was refused", func(s *theatre, excused bool) {
			s.hosts[1] = s.hosts[1].DeepCopy()
			s.hosts[1].Spec.Unschedulable = true
			s.show()
			s.look()
			s.members = slices.Insert(s.members, 0, world.Member{Name: "n", Node: node("n", 0)})
			s.show()
			when(excused, func() {
				s.call(world.Call{Verb: world.Create, Object: &corev1.Pod{ObjectMeta: objectMeta("n")}, Failed: true})
			})
			s.create("n2", 1)
		}},
		{"a receiver's replica drops the keys that came", WritesSurvive, "the receiver died as they did", func(s *theatre, excused bool) {
			s.edit(func(c *v1alpha1.ValkeyCluster) { c.Spec.Shards = 1 })
			s.migrate("p1", true)
			s.move(lowSlots.Lowest(10), "p0", "p1")
			s.migrate("p1", false)
			when(!excused, func() { s.wait(time.Second) })
			s.crash("p1")
			s.Noticed(world.Notice{Kind: world.Discarded, Cluster: demo, Member: "r1", Writes: 3, Slots: lowSlots.Lowest(10)})
		}},
		{"a primary passes its memory limit", WithinLimit, "its replica had crashed", func(s *theatre, excused bool) {
			s.crash(either(excused, "r0", "r1"))
			s.notice(world.OutOfMemory, "p0")
		}},
	})
}

func TestOccasionsAreCountedAsJudgedOrExcused(t *testing.T) {
	s := newTheatre(true)
	s.crash("r0")
	s.Audited(demo, world.Ledger{})
	s.look()
	s.command("r1", world.Call{Verb: world.Failover, Mode: admin.Coordinated})
	NewWithT(t).Expect(s.Counts()).To(And(
		HaveKeyWithValue(NothingLost, Count{Judged: 1, Excused: 1}), HaveKeyWithValue(NoOverlap, Count{Judged: 1}), Not(HaveKey(CopiesKept)),
	))
}

func TestNamesListsEveryInvariant(t *testing.T) {
	g := NewWithT(t)
	sources, err := filepath.Glob("*.go")
	g.Expect(err).NotTo(HaveOccurred())
	var declared []Name
	for _, source := range sources {
		text, err := os.ReadFile(source)
		g.Expect(err).NotTo(HaveOccurred())
		for _, found := range regexp.MustCompile(`(?m)^\t\w+ +Name = "(.*)"$`).FindAllSubmatch(text, -1) {
			declared = append(declared, Name(found[1]))
		}
	}
	g.Expect(Names()).To(ConsistOf(declared))
}
