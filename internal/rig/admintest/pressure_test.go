package admintest_test

import (
	"fmt"
	"path/filepath"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"time"

	. "github.com/onsi/gomega"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/admin/goredis"
	"github.com/valkeyoperator/valkey-operator/internal/rig/admintest"
	"github.com/valkeyoperator/valkey-operator/internal/rig/testcert"
)

func heldSync(r *rig) {
	primary, replica := r.start(admintest.Settings{"repl-diskless-sync-delay": "3600"}), r.start(nil)
	r.form(oneShard, primary, replica)
	r.Expect(r.CancelSnapshot(r.ctx, primary.target)).To(Succeed(), "having none is no error")
	r.Expect(r.Replicate(r.ctx, replica.target, primary.ID())).To(Succeed())
	r.until("the sync has been asked for", func() bool { return r.report(primary).Replication.FullSyncs == 1 })
	r.Expect(r.report(primary).Fork).To(BeZero())

	r.Expect(r.set(primary, admin.SyncDelay, "0")).To(Succeed())
	r.awaitSync(replica, primary)
	r.write(primary, 7, 10)
	r.awaitSync(replica, primary)
	offset := r.report(replica).Replication.Offset
	r.Expect(r.Failover(r.ctx, replica.target, admin.Takeover)).To(Succeed())
	r.Expect(r.report(replica).Replication.PromotedAt).To(BeNumerically("~", offset, 100))
}

func loneAddress(r *rig) {
	untold, told := r.start(nil), r.start(nil)
	r.Expect(r.set(told, admin.AnnounceIP, told.target.Addr.Addr().String())).To(Succeed())
	r.until("it has taken its address", func() bool { return r.peer(told, told).Addr == told.target.Addr })
	r.Expect(r.peer(untold, untold).Addr.IsValid()).To(BeFalse())
}

func bufferLimits(r *rig) {
	m := r.start(admintest.Settings{"client-output-buffer-limit": "pubsub 1mb 0 0"})
	r.Expect(r.set(m, admin.OutputBuffers, "replica 2mb 0 0")).To(Succeed())
	r.Expect(r.report(m).Settings[admin.OutputBuffers]).To(Equal("normal 0 0 0 slave 2097152 0 0 pubsub 1048576 0 0"))
}

func shutDown(r *rig) {
	m := r.start(nil)
	another := m.target
	another.ID = admin.NodeID(strings.Repeat("0", 40))
	r.Expect(r.ShutDown(r.ctx, another)).To(MatchError(admin.ErrWrongNode))
	r.Expect(r.ShutDown(r.ctx, m.target)).To(Succeed())
	r.until("it has ended", func() bool { return !m.Running() })
}

// propagatedCommands takes from the server every command that writes, or that changes a key without
// being said to. Scripts are passed on as their effects.
func propagatedCommands(r *rig) {
	m := r.start(nil)
	table, err := app(m).Do(r.ctx, "command").Slice()
	r.Expect(err).NotTo(HaveOccurred())
	propagated := [][]any{{"multi"}, {"exec"}, {"select", 0}, {"ping"}, {"publish", "a", "b"}, {"spublish", "a", "b"}}
	changesKey := regexp.MustCompile(`\b(RW|OW|RM)\b`)
	for len(table) > 0 {
		entry := table[0].([]any)
		table = append(table[1:], entry[9].([]any)...)
		writes, scripted := slices.Contains(entry[2].([]any), "write"), slices.Contains(entry[6].([]any), "@scripting")
		if writes || !scripted && changesKey.MatchString(fmt.Sprint(entry[8])) {
			var args []any
			for word := range strings.SplitSeq(entry[0].(string), "|") {
				args = append(args, word)
			}
			for arity := entry[1].(int64); int64(len(args)) < max(arity, -arity); {
				args = append(args, "1")
			}
			propagated = append(propagated, args)
		}
	}
	r.Expect(propagated).To(ContainElements(ContainElement("pfcount"), ContainElement("set"), ContainElement("load")))
	for _, command := range propagated {
		verdict, err := app(m).Do(r.ctx, append([]any{"acl", "dryrun", admin.ReplicationUser}, command...)...).Text()
		r.Expect(verdict, err).To(Equal("OK"), "%v", command)
	}
}

func fullServer(r *rig) {
	ca := testcert.Must(testcert.NewCA(testcert.Spec{Name: "ca"}))
	leaf := testcert.Must(ca.Issue(testcert.Spec{Name: "leaf", DNSNames: []string{"full.example"}}))
	plain, secure := r.start(nil), r.boot(admintest.Boot{
		Settings: admintest.Settings{
			"port": "0", "tls-port": "6379", "tls-cluster": "yes", "tls-auth-clients": "no",
			"tls-cert-file": "tls.crt", "tls-key-file": "tls.key", "tls-ca-cert-file": "ca.crt",
		},
		Files: map[string]string{"tls.crt": string(leaf.CertPEM), "tls.key": string(leaf.KeyPEM), "ca.crt": string(ca.CertPEM)},
		Trust: admin.Trust{ServerName: "full.example", RootsPEM: string(ca.CertPEM)},
	})
	newcomer := goredis.New()
	defer func() { r.Expect(newcomer.Close()).To(Succeed()) }()
	for _, m := range []member{plain, secure} {
		r.Expect(r.report(m).Full).To(BeFalse())
		r.Expect(r.set(m, "maxclients", "1")).To(Succeed())
		r.Expect(r.report(m).Full).To(BeTrue(), "over the connection that is open")
	}
	// The reset that follows the error reply can overtake it.
	r.Expect(errOf(newcomer.Inspect(r.ctx, plain.target))).To(Or(beRefused("max number of clients"), MatchError(admin.ErrTurnedAway)))
	r.Expect(errOf(newcomer.Inspect(r.ctx, secure.target))).To(And(MatchError(admin.ErrTurnedAway), MatchError(admin.ErrUnreachable)))
	secure.Kill()
	r.Expect(errOf(newcomer.Inspect(r.ctx, secure.target))).To(And(MatchError(admin.ErrUnreachable), Not(MatchError(admin.ErrTurnedAway))))
}

func cancelledSnapshot(r *rig) {
	primary, replica := r.start(admintest.Settings{"rdb-key-save-delay": "1000000"}), r.start(nil)
	r.form(oneShard, primary, replica)
	r.write(primary, 7, 100)
	r.Expect(r.Replicate(r.ctx, replica.target, primary.ID())).To(Succeed())
	r.until("it has forked", func() bool { return r.report(primary).Fork.Snapshot })
	r.Expect(r.report(primary).Memory.Resident).To(BeNumerically(">", 1<<20))

	r.Expect(r.set(primary, admin.SyncDelay, "3600")).To(Succeed())
	r.Expect(r.CancelSnapshot(r.ctx, primary.target)).To(Succeed())
	r.until("the replica has asked again", func() bool { return r.report(primary).Replication.FullSyncs == 2 })
	r.until("the fork has ended", func() bool { return !r.report(primary).Fork.Snapshot })
}

func noSnapshotFile(r *rig) {
	settings := admintest.Settings{"repl-diskless-load": "on-empty-db", "rdb-del-sync-files": "yes", "dual-channel-replication-enabled": "yes"}
	first, second, replica := r.start(settings), r.start(settings), r.start(settings)
	r.form(twoShards, first, second, replica)
	r.write(first, 7, 10)
	r.write(second, 9000, 20)
	dir := app(replica).ConfigGet(r.ctx, "dir").Val()["dir"]
	r.Expect(filepath.Join(dir, "nodes.conf")).To(BeAnExistingFile())
	// The second sync finds it with keys.
	for i, primary := range []member{first, second} {
		r.attach(replica, primary)
		r.until("it has the keys", func() bool { return r.report(replica).Keys == int64(10+10*i) })
		r.until("no snapshot is left", func() bool { files, _ := filepath.Glob(dir + "/*.rdb"); return len(files) == 0 })
	}
}

func importWithoutEviction(r *rig) {
	source, target := r.start(nil), r.start(admintest.Settings{"maxmemory-policy": "allkeys-lru"})
	r.form(twoShards, source, target)
	r.write(source, 7, 2000)
	r.write(target, 9000, 500)
	limit := strconv.FormatInt(r.report(target).Memory.Used+500*admintest.KeyBytes, 10)
	r.Expect(r.Configure(r.ctx, target.target, map[admin.Setting]string{admin.MaxMemory: limit, admin.EvictionPolicy: "noeviction"})).To(Succeed())
	r.Expect(r.MigrateSlots(r.ctx, source.target, []admin.Move{{Slots: span(7, 7), To: target.ID()}})).To(Succeed())
	r.until("the job has ended", func() bool { return !r.jobs(source)[0].Running() })
	r.Expect(r.jobs(source)[0].State).To(Equal(admin.MigrationFailed))
	r.Expect(r.report(target).Keys).To(BeEquivalentTo(500))
}

func samples(r *rig) {
	m := r.start(nil)
	r.form(oneShard, m)
	r.write(m, 7, 50)
	r.Expect(app(m).Set(r.ctx, admintest.Key(9, "big"), strings.Repeat("x", 1<<20), 0).Err()).To(Succeed())
	// A key that has expired but is still listed weighs nothing.
	r.Expect(app(m).Set(r.ctx, admintest.Key(11, "brief"), "x", time.Millisecond).Err()).To(Succeed())
	r.Wait(2 * time.Millisecond)
	found, err := r.SampleSlots(r.ctx, m.target, []int{7, 8, 9, 11}, 10)
	r.Expect(err).NotTo(HaveOccurred())
	r.Expect(found).NotTo(HaveKey(8))
	r.Expect(found[7]).To(And(HaveField("Keys", int64(10)), HaveField("Bytes", BeNumerically("~", 10*admintest.KeyBytes, 2*admintest.KeyBytes))))
	r.Expect(found[9]).To(And(HaveField("Keys", int64(1)), HaveField("Bytes", BeNumerically(">=", 1<<20))))
}
