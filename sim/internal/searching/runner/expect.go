package runner

import (
	"fmt"
	"maps"
	"slices"
	"strings"
	"time"

	"k8s.io/apimachinery/pkg/api/meta"
	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

func (r *run) expect(expect *scenario.Expectation) error {
	missing, err := r.unmet(expect)
	if err != nil {
		return err
	}
	if missing != "" {
		return r.fail(Expectation, r.world.Now(), missing)
	}
	if r.story != nil {
		r.tell(record.Check, r.subject(), "expect", "%s", scenario.Describe(*expect))
	}
	return r.verify()
}

func (r *run) mark(text string) error {
	r.tell(record.Check, nil, "mark", "%s", text)
	r.markedAt, r.markedWrites = r.world.Now(), r.result.Verdict.OperatorWrites
	for _, c := range r.clusters {
		c.marked.events = nil
		events, err := r.eventsOf(c)
		if err != nil {
			return err
		}
		if err := r.audit(c); err != nil {
			return err
		}
		clear(c.actions)
		c.marked = mark{tally: c.Tally, ledger: c.ledger, events: map[types.UID]bool{}}
		for _, event := range events {
			c.marked.events[event.UID] = true
		}
	}
	return nil
}

// findings collects what is not as expected.
type findings []string

func (f *findings) add(format string, args ...any) { *f = append(*f, fmt.Sprintf(format, args...)) }

func (f *findings) count(name string, want *scenario.Count, got int) {
	if want != nil && !want.Matches(got) {
		f.add("%s is %d, not %s", name, got, want)
	}
}

func (f *findings) text(name, want, got string) {
	if !strings.Contains(got, want) {
		f.add("%s is %q, which does not contain %q", name, got, want)
	}
}

// unmet says what of an expectation is not so, or nothing.
func (r *run) unmet(expect *scenario.Expectation) (string, error) {
	c, f := r.subject(), &findings{}
	now := r.world.Truth().Cluster(c.Key)
	var status v1alpha1.ValkeyClusterStatus
	if now != nil && now.Object != nil {
		status = now.Object.Status
	}
	f.status(expect, &status)
	f.topology(expect, now)

	f.count("failovers", expect.Failovers, c.Failovers-c.marked.tally.Failovers)
	f.count("replacedPods", expect.ReplacedPods, c.Replaced-c.marked.tally.Replaced)
	f.count("fullSyncs", expect.FullSyncs, c.FullSyncs-c.marked.tally.FullSyncs)
	f.count("slotsMoved", expect.SlotsMoved, c.SlotsMoved-c.marked.tally.SlotsMoved)
	f.count("operatorWrites", expect.OperatorWrites, r.result.Verdict.OperatorWrites-r.markedWrites)
	for _, action := range slices.Sorted(maps.Keys(expect.Actions)) {
		f.count("the number of "+action+" actions", new(expect.Actions[action]), c.actions[action])
	}
	for _, check := range []func(*findings, *scenario.Expectation, *cluster) error{r.checkLedger, r.checkEvents, r.checkObjects, r.checkGone, r.checkServers} {
		if err := check(f, expect, c); err != nil {
			return "", err
		}
	}
	return strings.Join(*f, "; "), nil
}

func (f *findings) status(expect *scenario.Expectation, status *v1alpha1.ValkeyClusterStatus) {
	if expect.State != "" && expect.State != string(status.State) {
		f.add("state is %q, not %s: %s", status.State, expect.State, status.Message)
	}
	f.text("message", expect.Message, status.Message)
	if expect.DataLoss != nil && *expect.DataLoss != (status.LastDataLoss != nil) {
		f.add("dataLoss is %t", !*expect.DataLoss)
	}
	for _, name := range slices.Sorted(maps.Keys(expect.Conditions)) {
		want, got := expect.Conditions[name], meta.FindStatusCondition(status.Conditions, name)
		switch {
		case got == nil:
			f.add("there is no condition %s", name)
		case want.Status != nil && (got.Status == metav1.ConditionUnknown || *want.Status != (got.Status == metav1.ConditionTrue)):
			f.add("%s is %s: %s", name, got.Status, got.Message)
		case want.Reason != "" && want.Reason != got.Reason:
			f.add("the reason of %s is %s, not %s", name, got.Reason, want.Reason)
		default:
			f.text("the message of "+name, want.Message, got.Message)
		}
	}
}

func (f *findings) topology(expect *scenario.Expectation, now *world.Cluster) {
	shards := now.Shards()
	f.count("shards", expect.Shards, len(shards))
	f.count("slotsServed", expect.SlotsServed, now.SlotsServed())
	f.count("members", expect.Members, len(now.Where(func(m *world.Member) bool { return m.Node != nil })))
	f.count("pendingMembers", expect.PendingMembers, len(now.Where(func(m *world.Member) bool {
		return m.Server == nil && !m.Retired() && m.Node.Spec.Lifecycle == v1alpha1.LifecycleJoining
	})))
	if len(shards) == 0 && (expect.ReplicasPerShard != nil || expect.ZonesPerShard != nil || expect.NodesPerShard != nil || expect.Image != "") {
		f.add("no shard has a primary")
	}
	primaries, most := map[string]int{}, 0
	for _, shard := range shards {
		hosts := map[string]bool{}
		for _, m := range shard.Copies() {
			hosts[m.Host] = true
		}
		of := fmt.Sprintf(" of shard %d", shard.Primary.Shard)
		f.count("the number of synced replicas"+of, expect.ReplicasPerShard, len(shard.Replicas))
		f.count("the number of zones"+of, expect.ZonesPerShard, len(world.ZonesOf(shard.Copies())))
		f.count("the number of Nodes"+of, expect.NodesPerShard, len(hosts))
		primaries[shard.Primary.Zone]++
		most = max(most, primaries[shard.Primary.Zone])
	}
	f.count("primariesPerZone", expect.PrimariesPerZone, most)
	for _, m := range now.Where(func(m *world.Member) bool { return m.Server != nil }) {
		f.text("the image of "+m.Name, expect.Image, world.ValkeyContainer(m.Server.Pod).Image)
		if slices.ContainsFunc(expect.Empty, func(v scenario.Victim) bool { return v.Place == m.Host || v.Place == m.Zone }) {
			f.add("%s runs on %s", m.Name, m.Host)
		}
	}
}

func (r *run) checkLedger(f *findings, expect *scenario.Expectation, c *cluster) error {
	if expect.AcknowledgedWrites == nil && expect.LostWrites == nil && expect.EvictedKeys == nil && expect.StallAtMost == 0 {
		return nil
	}
	if err := r.audit(c); err != nil {
		return err
	}
	if c.ledger.Acknowledged == 0 && expect.AcknowledgedWrites == nil {
		f.add("nothing has been written, so nothing can be said of writes; give the scenario data or traffic")
	}
	f.count("acknowledgedWrites", expect.AcknowledgedWrites, int(c.ledger.Acknowledged-c.marked.ledger.Acknowledged))
	f.count("lostWrites", expect.LostWrites, int(c.ledger.Lost-c.marked.ledger.Lost))
	f.count("evictedKeys", expect.EvictedKeys, int(c.ledger.Evicted-c.marked.ledger.Evicted))
	if stall := longestStall(c.ledger.Stalls, r.markedAt); expect.StallAtMost != 0 && stall > time.Duration(expect.StallAtMost) {
		f.add("a write waited %s, more than %s", seconds(stall), expect.StallAtMost)
	}
	return nil
}
