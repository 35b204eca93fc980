package plan

import (
	"fmt"
	"net/netip"
	"slices"
	"strings"
	"testing"
	"time"

	. "github.com/onsi/gomega"
	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/keyring"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/menu"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/model"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/render"
)

// BenchmarkNext times one decision for 1,000 shards with a replica each. sim/bench reports it.
func BenchmarkNext(b *testing.B) {
	for _, c := range []struct {
		name, rule string
		disturb    func(*model.Snapshot)
	}{
		{"rest", "", func(*model.Snapshot) {}},
		{"failover", "promote-replica", func(s *model.Snapshot) {
			s.Members[0].Health, s.Members[0].Trouble = model.Dead, model.Trouble{Cause: model.PodGone}
			s.Members[1].Report.Replication.LinkUp = false
		}},
		{"roll", "roll", func(s *model.Snapshot) {
			s.Wish.Template = &v1alpha1.MemberTemplate{Image: "valkey/valkey:9.1.1"}
			for _, m := range s.Members {
				m.Outdated = menu.Outdated(m.Template(), s.Wish.Template)
			}
		}},
	} {
		b.Run(c.name, func(b *testing.B) {
			s := wideSnapshot(1000)
			c.disturb(s)
			s.Topology = model.NewTopology(s.Members)
			s.Intent = model.NewIntent(s)
			s.Desired.Zones, s.Proven.Zones = wideZones, wideZones
			var decision Decision
			b.ReportAllocs()
			for b.Loop() {
				decision = Next(s)
			}
			g := NewWithT(b)
			g.Expect(decision.Step.Rule).To(Equal(c.rule), decision.Step.Reason)
			if c.rule == "" {
				g.Expect(decision.Wait.Reason).To(BeEmpty())
			}
		})
	}
}

var wideZones = []string{"zone-a", "zone-b", "zone-c"}

// wideSnapshot is a cluster at rest, whose topology and intent are yet to be worked out.
func wideSnapshot(shards int) *model.Snapshot {
	const users = "user default on nopass\n"
	template := &v1alpha1.MemberTemplate{Image: "valkey/valkey:9.1.0"}
	password := keyring.Password{Wanted: "secret", InForce: "secret"}
	s := &model.Snapshot{
		Now: time.Date(2030, time.January, 1, 0, 0, 0, 0, time.UTC),
		Cluster: &v1alpha1.ValkeyCluster{
			Spec:   v1alpha1.ValkeyClusterSpec{Shards: int32(shards), ReplicasPerShard: 1},
			Status: v1alpha1.ValkeyClusterStatus{State: v1alpha1.StateActive, MemberTemplate: template},
		},
		Wish: &model.Wish{Template: template, UserLines: users, AbandonAfter: time.Hour},
		Keys: &keyring.Keyring{
			Auth: &corev1.Secret{}, State: &corev1.Secret{}, Operator: password, Replication: password,
			UserLines: users, ACL: render.ACL{Text: users, Revision: strings.Repeat("a", 64), Users: 1},
		},
	}
	view := make(admin.View, 2*shards)
	for i := range view {
		shard, line := i/2, &view[i]
		line.ID, line.Epoch = admin.NodeID(fmt.Sprintf("%040x", uint64(i+1)*0x9e3779b97f4a7c15)), uint64(shard+1)
		line.Addr = netip.AddrPortFrom(netip.AddrFrom4([4]byte{10, 1, byte(i >> 8), byte(i)}), admin.ClientPort)
		m := &model.Member{
			Name: fmt.Sprintf("wide-%d", i), Serial: int64(i), ID: line.ID, Addr: line.Addr, View: view,
			Node: &v1alpha1.ValkeyNode{Spec: v1alpha1.ValkeyNodeSpec{ShardIndex: int32(shard), MemberTemplate: *template, Lifecycle: v1alpha1.LifecycleActive}},
			Pod:  &corev1.Pod{}, Host: fmt.Sprintf("node-%d", i), Zone: wideZones[(shard+i%2)%len(wideZones)], State: model.State{Health: model.Up, Stage: model.Active}, Ready: true,
		}
		m.Report = admin.Report{
			ID: m.ID, Version: "9.1.0", ACL: admin.ACLState{Revision: s.Keys.ACL.Revision, Users: 1},
			Cluster:  admin.ClusterInfo{OK: true, KnownNodes: len(view), SlotsAssigned: admin.SlotCount, SlotsOK: admin.SlotCount, Epoch: line.Epoch, CurrentEpoch: uint64(len(view))},
			Settings: admin.LiveSettings{admin.PrimaryAuth: password.Wanted, admin.AvailabilityZone: m.Zone, admin.EndpointType: "ip", admin.IOThreads: "1"},
		}
		if line.Replica = i%2 == 1; line.Replica {
			line.Primary = view[i-1].ID
			m.Report.Replication = admin.Replication{Replica: true, PrimaryHost: view[i-1].Addr.Addr().String(), LinkUp: true, EverLinked: true}
		} else {
			line.Slots = admin.NewSlots(admin.SlotRange{First: shard * admin.SlotCount / shards, Last: (shard+1)*admin.SlotCount/shards - 1})
		}
		s.Members = append(s.Members, m)
	}
	slices.SortFunc(view, func(a, b admin.Peer) int { return strings.Compare(string(a.ID), string(b.ID)) })
	return s
}
