package goredis

import (
	"fmt"
	"net/netip"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	"pgregory.net/rapid"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
)

func TestInspectReadsAPrimary(t *testing.T) {
	revision := strings.Repeat("0f", 32)
	s := newStub(t, replies{"acl list": array(
		bulk("user _momento_revision off sanitize-payload #"+revision+" resetchannels -@all"),
		bulk("user _momento_revisionist on #"+strings.Repeat("1", 64)))})
	report, err := s.Inspect(t.Context(), s.target)
	s.Expect(err).NotTo(HaveOccurred())
	s.Expect(report.Settings).To(HaveLen(len(admin.InspectedSettings())))
	s.Expect(report).To(Equal(admin.Report{
		ID: admin.NodeID(idA), Version: "9.1.0", Keys: 7, Settings: report.Settings,
		Replication: admin.Replication{Offset: 42},
		Cluster:     admin.ClusterInfo{OK: true, KnownNodes: 6, SlotsAssigned: 16384, SlotsOK: 100, Suspects: 3, Epoch: 4, CurrentEpoch: 7},
		Memory:      admin.Memory{Used: 900, Data: 600},
		ACL:         admin.ACLState{Revision: revision, Users: 2, Digest: report.ACL.Digest},
	}))
}

func TestInfoOfAReplica(t *testing.T) {
	g := NewWithT(t)
	replica := strings.Replace(primaryInfo, "role:master", "role:slave\r\nmaster_host:fd00::1\r\nslave_repl_offset:9", 1)
	for link, want := range map[string]admin.Replication{
		"up\r\nmaster_last_io_seconds_ago:3":        {LinkUp: true, EverLinked: true, Silence: 3 * time.Second},
		"down\r\nmaster_link_down_since_seconds:0":  {EverLinked: true},
		"down\r\nmaster_link_down_since_seconds:-1": {},
	} {
		want.Replica, want.PrimaryHost, want.Offset = true, "fd00::1", 9
		g.Expect(parseInfo(replica + "master_link_status:" + link)).To(HaveField("Replication", want))
	}
	g.Expect(errOf(parseInfo(replica + "master_link_status:down"))).To(MatchError(ContainSubstring("master_link_down_since_seconds")))
	g.Expect(parseInfo(strings.Replace(primaryInfo, "async_loading:0", "async_loading:1", 1))).To(HaveField("Loading", true))
}

func TestAMissingFieldIsNotAZero(t *testing.T) {
	g := NewWithT(t)
	without := func(text, name string) string { return strings.Replace("\n"+text, "\n"+name+":", "\nother:", 1) }
	for _, name := range []string{"valkey_version", "paused_actions", "loading", "used_memory", "role", "master_repl_offset"} {
		g.Expect(errOf(parseInfo(without(primaryInfo, name)))).To(MatchError(ContainSubstring(name)))
	}
	for line := range strings.Lines(clusterInfo) {
		name, _, _ := strings.Cut(line, ":")
		g.Expect(errOf(parseClusterInfo(without(clusterInfo, name)))).To(MatchError(ContainSubstring(name)))
	}
}

var (
	idD       = strings.Repeat("d", 40)
	ownLine   = idB + " :6379@16379 myself,master - 0 0 7 connected 0-99 200 [5->-" + idC + "] [300-<-" + idC + "]\n"
	someNodes = idD + " 10.0.0.9:6379@16379,,shard-id=x handshake - 1 0 0 disconnected\n" + ownLine +
		idC + " :0@0 master,fail,noaddr - 1 2 3 disconnected 301 300 16383\n" +
		idA + " fd00::a:6379@16379,a.example slave,fail?,nofailover " + idB + " 0 0 7 connected\n"
)

func TestNodes(t *testing.T) {
	a, b, c, d := admin.NodeID(idA), admin.NodeID(idB), admin.NodeID(idC), admin.NodeID(idD)
	NewWithT(t).Expect(parseNodes(someNodes)).To(Equal(admin.View{
		{ID: a, Addr: netip.MustParseAddrPort("[fd00::a]:6379"), Hostname: "a.example", Replica: true, Suspected: true, Primary: b, Epoch: 7},
		{ID: b, Myself: true, Epoch: 7, Slots: admin.Slots{{First: 0, Last: 99}, {First: 200, Last: 200}}, OpenSlots: []int{5, 300}},
		{ID: c, Failed: true, Epoch: 3, Slots: admin.Slots{{First: 300, Last: 301}, {First: 16383, Last: 16383}}},
		{ID: d, Addr: netip.MustParseAddrPort("10.0.0.9:6379"), Handshake: true},
	}))
}

func TestBadNodes(t *testing.T) {
	for line, problem := range map[string]string{
		idA + " :1@2 master - 0 0 1":                   "line 2: too few fields",
		"a :1@2 master - 0 0 1 connected":              "bad node ID",
		idA + " :1@2 slave b 0 0 1 connected":          "bad node ID",
		idA + " :1@2 master - 0 0 -1 connected":        "bad epoch",
		idA + " 6379@2 master - 0 0 1 connected":       "bad port",
		idA + " name:1@2 master - 0 0 1 connected":     "bad IP address",
		idA + " :1@2 master - 0 0 1 connected 16384":   "bad slot range",
		idA + " :1@2 master - 0 0 1 connected 9-8":     "bad slot range",
		idA + " :1@2 myself,master - 0 0 1 connected":  "2 lines say myself",
		idB + " :1@2 master - 0 0 1 connected 400-500": "listed twice",
	} {
		NewWithT(t).Expect(errOf(parseNodes(ownLine + line))).To(MatchError(ContainSubstring(problem)))
	}
}

func TestDamagedNodesGiveAnErrorOrASoundView(t *testing.T) {
	rapid.Check(t, func(t *rapid.T) {
		g := NewWithT(t)
		from := rapid.IntRange(0, len(someNodes)).Draw(t, "from")
		to := rapid.IntRange(from, min(from+8, len(someNodes))).Draw(t, "to")
		view, err := parseNodes(someNodes[:from] + rapid.StringMatching(`[0-9 \n,:@\[-]{0,3}`).Draw(t, "damage") + someNodes[to:])
		g.Expect(err).To(Or(Succeed(), MatchError(admin.ErrUnreachable)))
		for _, peer := range view {
			g.Expect(view.Find(peer.ID)).To(HaveValue(Equal(peer)))
			g.Expect(peer.Slots).To(Equal(admin.NewSlots(peer.Slots...).Intersect(admin.AllSlots())))
		}
	})
}

func BenchmarkParse300Nodes(b *testing.B) {
	var text strings.Builder
	text.WriteString(ownLine)
	for i := range 299 {
		fmt.Fprintf(&text, "%040x 10.0.%d.%d:6379@16379 master - 0 1798212759088 %d connected %d-%d\n", i*7919%1000, i/200, i%200, i, i*50, i*50+49)
	}
	b.ReportAllocs()
	for b.Loop() {
		if _, err := parseNodes(text.String()); err != nil {
			b.Fatal(err)
		}
	}
}
