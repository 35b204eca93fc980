package plan

import (
	"cmp"
	"fmt"
	"net/netip"
	"regexp"
	"slices"
	"strconv"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
)

// row is one case of a rule.
//
// given starts with a cluster at rest, such as 3x2 for three shards of two members. Members are named
// by shard and age, so 0a is the primary of shard 0, and one that is named but not there is added as a
// synced replica. Each phrase after that changes something: see phrases_test.go and applyLive.
//
// want is how the outcome starts: with an action, "polls", "waits", "blocked" or "nothing". "..." stands for any text.
type row struct{ why, given, want string }

// expectRule checks one rule alone, or a few that are joined by +.
func expectRule(t *testing.T, names string, rows []row) {
	t.Helper()
	for _, r := range rows {
		t.Run(r.why, func(t *testing.T) {
			x := newSituation(r.given)
			s := x.snapshot()
			var p *planner
			for end := s.Now.Add(x.after); !s.Now.After(end); s.Now = s.Now.Add(time.Second) {
				p = &planner{facts: facts{Snapshot: s}}
				p.assess()
				for p.rule = range strings.SplitSeq(names, "+") {
					rules[slices.Index(Rules(), p.rule)].decide(p)
				}
				s.Cluster.Status.Timers, s.Watch.Since = merged(p.kept), p.decision.Watched
			}
			NewWithT(t).Expect(outcome(p)).To(MatchRegexp("^"+strings.ReplaceAll(regexp.QuoteMeta(r.want), `\.\.\.`, ".*")), r.given)
		})
	}
}

// outcome puts a decision into words, with its details in brackets.
func outcome(p *planner) string {
	d, text := p.decision, "nothing"
	switch {
	case d.Step.Action != nil:
		text = d.Step.Action.Kind() + ": " + d.Step.Reason
	case d.Wait.Blocked:
		text = "blocked: " + d.Wait.Reason
	case d.Wait.Rule != "" && d.Poll:
		text = "polls: " + d.Wait.Reason
	case d.Wait.Rule != "":
		text = "waits: " + d.Wait.Reason
	}
	var details []string
	if promote, is := d.Step.Action.(Promote); is && promote.Promotions[0].Fence != nil {
		details = append(details, "fences")
	}
	if promote, is := d.Step.Action.(Promote); is && promote.Promotions[0].Follow != nil {
		details = append(details, "repoints")
	}
	if add, is := d.Step.Action.(AddMembers); is {
		details = append(details, "builds "+add.Members[0].Template.Image+" as "+strings.ToLower(string(add.Members[0].Join)))
	}
	if d.Vigilant {
		details = append(details, "vigilant")
	}
	if p.halted {
		details = append(details, "halts")
	}
	if loss := cmp.Or(d.Step.Loss, d.Loss); loss != nil {
		details = append(details, "loses "+loss.Slots)
	}
	for _, timer := range d.Step.attempts {
		details = append(details, "counts "+timer.Key)
	}
	for _, timer := range merged(p.kept) {
		details = append(details, "keeps "+timer.Key)
	}
	return text + " [" + strings.Join(details, ", ") + "]"
}

// situation is a snapshot in the making. Each member's Line is the truth about it.
type situation struct {
	*model.Snapshot
	servers []*model.Member
	// beliefs change a member's view, which starts as the truth.
	beliefs []func(viewer *model.Member, line *admin.Peer)
	// last are changes to the finished snapshot.
	last  []func()
	after time.Duration
}

var zones = []string{"zone-a", "zone-b", "zone-c"}

func newSituation(given string) *situation {
	phrases := strings.Split(given, "; ")
	var shards, size int
	if _, err := fmt.Sscanf(phrases[0], "%dx%d", &shards, &size); err != nil {
		panic(err)
	}
	x := &situation{Snapshot: wideSnapshot(0)}
	x.Cluster.Spec.Shards, x.Cluster.Spec.ReplicasPerShard = int32(shards), int32(size-1)
	x.Cluster.Status.Accepted = &v1alpha1.AcceptedShape{Shards: int32(shards), ReplicasPerShard: int32(size - 1)}
	x.Wish.AbandonAfter = 2 * time.Minute
	for shard := range shards {
		for age := range size {
			x.member(fmt.Sprintf("%d%c", shard, 'a'+age))
		}
		x.member(fmt.Sprintf("%da", shard)).Line.Slots = evenShare(shard, shards)
	}
	for _, phrase := range phrases[1:] {
		if words := strings.Fields(phrase); words[0] == "live" {
			x.applyLive(words[1], words[2:])
		} else {
			x.apply(words)
		}
	}
	return x
}

func (x *situation) member(name string) *model.Member {
	if m := model.First(x.servers, func(m *model.Member) bool { return m.Name == name }); m != nil {
		return m
	}
	shard, age := number(name[:1]), int(name[1]-'a')
	m := &model.Member{
		Name: name, ID: admin.NodeID(name), Serial: int64(10*age + shard), Host: "node-" + name, Zone: zones[(shard+age)%len(zones)],
		Addr: netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 0, byte(shard), byte(age)}), admin.ClientPort),
		Node: &v1alpha1.ValkeyNode{Spec: v1alpha1.ValkeyNodeSpec{ShardIndex: int32(shard), MemberTemplate: *x.Cluster.Status.MemberTemplate, Lifecycle: v1alpha1.LifecycleActive}},
		Pod:  &corev1.Pod{}, State: model.State{Health: model.Up, Stage: model.Active}, Ready: true,
	}
	m.Line = admin.Peer{ID: m.ID, Addr: m.Addr, Epoch: uint64(shard + 1)}
	m.Report = admin.Report{
		ID: m.ID, Version: "9.1.0", Keys: 100, ACL: admin.ACLState{Revision: x.Keys.ACL.Revision, Users: 1},
		Cluster:  admin.ClusterInfo{OK: true, CurrentEpoch: 20},
		Settings: admin.LiveSettings{admin.PrimaryAuth: x.Keys.Replication.Wanted, admin.EndpointType: endpointIP, admin.IOThreads: "1", admin.AnnounceIP: m.Addr.Addr().String()},
	}
	if age > 0 {
		follow(m, x.member(name[:1]+"a"))
	}
	x.servers = append(x.servers, m)
	return m
}

func follow(m, primary *model.Member) {
	m.Line.Replica, m.Line.Primary, m.Line.Slots = true, primary.ID, nil
	m.Report.Replication = admin.Replication{Replica: true, PrimaryHost: primary.Addr.Addr().String(), LinkUp: primary.IsUp(), EverLinked: true}
}

func (x *situation) snapshot() *model.Snapshot {
	slices.SortFunc(x.servers, func(a, b *model.Member) int { return strings.Compare(a.Name, b.Name) })
	for _, viewer := range x.servers {
		x.fillView(viewer)
	}
	x.Members = model.Where(x.servers, func(m *model.Member) bool { return m.Node != nil })
	for _, m := range x.Members {
		if m.Line = (admin.Peer{}); !m.IsUp() {
			m.View, m.Migrations = nil, nil
		}
		// One that is unreachable may have answered the first question of the pass.
		if !m.IsUp() && m.Health != model.Unreachable {
			m.Report = admin.Report{}
		}
		if x.Wish.Template != nil {
			m.Outdated = menu.Outdated(m.Template(), x.Wish.Template)
		}
	}
	x.Topology = model.NewTopology(x.Members)
	x.Intent = model.NewIntent(x.Snapshot)
	if x.Desired != nil {
		x.Desired.Zones, x.Proven.Zones = zones, zones
	}
	for _, change := range x.last {
		change()
	}
	return x.Snapshot
}

func (x *situation) fillView(viewer *model.Member) {
	for _, other := range x.servers {
		line := other.Line
		line.Myself = other == viewer
		for _, belief := range x.beliefs {
			belief(viewer, &line)
		}
		if line.ID == "" || other.ID == "" {
			continue
		}
		viewer.View = append(viewer.View, line)
		if line.Suspected || line.Failed {
			viewer.Report.Cluster.Suspects++
		}
		viewer.Report.Cluster.SlotsAssigned = min(viewer.Report.Cluster.SlotsAssigned+line.Slots.Count(), admin.SlotCount)
	}
}

func (x *situation) addTimer(key, subject string, attempts int, ago time.Duration) *v1alpha1.Timer {
	timers := &x.Cluster.Status.Timers
	*timers = append(*timers, v1alpha1.Timer{Key: key, Subject: subject, Attempts: int32(attempts), Time: metav1.NewMicroTime(x.Now.Add(-ago))})
	return &(*timers)[len(*timers)-1]
}

func must[T any](value T, err error) T {
	if err != nil {
		panic(err)
	}
	return value
}

func number(text string) int { return must(strconv.Atoi(text)) }
