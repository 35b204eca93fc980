package admintest_test

import (
	"fmt"
	"strconv"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/internal/rig/admintest"
	"github.com/valkeyoperator/valkey-operator/valkeyfake"
)

func migration(r *rig) {
	source, target, follower := r.start(nil), r.start(nil), r.start(nil)
	r.form(twoShards, source, target, follower)
	r.attach(follower, target)
	r.write(source, 10, 2)
	r.write(source, 300, 3)
	r.write(source, 500, 1)
	migrate := func(from member, slots admin.Slots, to admin.NodeID) error {
		return r.MigrateSlots(r.ctx, from.target, []admin.Move{{Slots: slots, To: to}})
	}
	r.Expect(migrate(source, span(9000, 9001), target.ID())).To(beRefused("Slots are not served by this node"))
	r.Expect(migrate(source, span(0, 1), source.ID())).To(beRefused("Target node can not be this node"))
	r.Expect(migrate(source, span(0, 1), unknownID)).To(beRefused("Unknown node name"))
	r.Expect(migrate(follower, span(9000, 9001), source.ID())).To(beRefused("only be used on primary nodes"))

	moved := span(10, 10).Union(span(200, 399))
	r.Expect(migrate(source, moved, target.ID())).To(Succeed())
	for _, m := range []member{source, target, follower} {
		r.until("the job has ended", func() bool { return len(r.jobs(m)) == 1 && !r.jobs(m)[0].Running() })
	}
	job := admin.Migration{Name: r.jobs(source)[0].Name, Slots: moved, State: admin.MigrationSucceeded}
	r.Expect(r.jobs(follower)).To(ConsistOf(job))
	job.Source, job.Target = source.ID(), target.ID()
	r.Expect(r.jobs(target)).To(ConsistOf(job))
	job.Export = true
	r.Expect(r.jobs(source)).To(ConsistOf(job))

	r.Expect(r.peer(source, target).Slots).To(Equal(twoShards[1].Union(moved)))
	r.Expect(r.SlotKeys(r.ctx, source.target)).To(Equal(map[int]int64{500: 1}))
	r.Expect(r.SlotKeys(r.ctx, target.target)).To(Equal(map[int]int64{10: 2, 300: 3}))
	r.Expect(r.report(follower).Keys).To(BeEquivalentTo(5))
	r.Expect(source.Write(10)).To(Equal(valkeyfake.Moved))
}

func cancelledMigration(r *rig) {
	source, target := r.start(nil), r.start(nil)
	r.form(twoShards, source, target)
	r.Expect(r.CancelMigrations(r.ctx, source.target)).To(Succeed())

	target.Hang()
	moves := []admin.Move{{Slots: span(0, 9), To: target.ID()}, {Slots: span(20, 29), To: target.ID()}}
	r.Expect(r.MigrateSlots(r.ctx, source.target, moves)).To(Succeed())
	r.Expect(r.MigrateSlots(r.ctx, source.target, moves[:1])).To(beRefused("I am already migrating slot 0"))
	r.Expect(r.MigrateSlots(r.ctx, source.target, []admin.Move{{Slots: span(40, 49), To: target.ID()}})).To(Succeed())
	r.Expect(r.jobs(source)).To(And(HaveLen(3), HaveEach(Satisfy(admin.Migration.Running))))
	r.Expect(r.jobs(source)[0].Slots).To(Equal(span(40, 49)), "the newest comes first")

	r.Expect(r.CancelMigrations(r.ctx, source.target)).To(Succeed())
	r.Expect(r.jobs(source)).To(HaveEach(HaveField("State", admin.MigrationCancelled)))
	r.Expect(r.peer(source, source).Slots).To(Equal(twoShards[0]))
}

func memory(r *rig) {
	const keys, bytes = 1000, 1000 * admintest.KeyBytes
	m := r.start(nil)
	r.form(oneShard, m)
	empty := r.report(m).Memory
	r.write(m, 7, keys)
	full := r.report(m).Memory
	r.Expect(full.Data - empty.Data).To(BeNumerically("~", bytes, bytes/10))
	r.Expect(full.Used - empty.Used).To(BeNumerically("~", bytes, bytes/10))

	r.Expect(r.set(m, admin.MaxMemory, strconv.FormatInt(full.Used+bytes/10, 10))).To(Succeed())
	r.write(m, 7, 1)
	r.Expect(r.set(m, admin.MaxMemory, strconv.FormatInt(full.Used-bytes/4, 10))).To(Succeed())
	r.Expect(m.Write(7)).To(Equal(valkeyfake.OutOfMemory))

	r.Expect(r.set(m, admin.EvictionPolicy, "allkeys-random")).To(Succeed())
	r.write(m, 7, 1)
	r.until("eviction has made room", func() bool { return r.report(m).Memory.Used < full.Used-bytes/5 })
	r.Expect(r.report(m).Keys).To(BeNumerically("~", keys*3/4, keys/10))
}

func library(name string) admin.Library {
	return admin.Library{Name: name, Code: fmt.Sprintf("#!lua name=%s\nserver.register_function('%[1]s', function() return 1 end)", name)}
}

func libraries(r *rig) {
	primary, replica := r.start(nil), r.start(nil)
	r.form(oneShard, primary, replica)
	r.Expect(r.LoadLibrary(r.ctx, primary.target, library("zebra"))).To(Succeed())
	r.Expect(r.LoadLibrary(r.ctx, primary.target, library("zebra"))).To(beRefused("already exists"))
	r.Expect(r.LoadLibrary(r.ctx, replica.target, library("lost"))).To(Succeed())
	r.attach(replica, primary)
	r.Expect(r.LoadLibrary(r.ctx, primary.target, library("ant"))).To(Succeed())
	r.awaitSync(replica, primary)
	r.Expect(r.Libraries(r.ctx, replica.target)).To(Equal([]admin.Library{library("ant"), library("zebra")}))
	r.Expect(r.LoadLibrary(r.ctx, replica.target, library("bee"))).To(beRefused("READONLY"))
}
