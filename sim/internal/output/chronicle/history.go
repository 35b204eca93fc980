package chronicle

import (
	"cmp"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"

	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/lineage"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

type lane struct {
	record.Lane
	open bool
	// traced is the member's last line in a verbose timeline.
	traced string
}

func (c *Chronicle) extend(family *lineage.Family, at time.Duration) {
	ch, now := c.chapter(family.Key), record.Seconds(at)
	for _, life := range family.Lives[len(ch.lanes):] {
		ch.lanes = append(ch.lanes, &lane{Lane: record.Lane{Name: life.Short, Pod: life.Name, Shard: life.Shard}})
	}
	for i, life := range family.Lives {
		l, m := ch.lanes[i], family.Now.Member(life.Name)
		if l.open {
			l.Spans[len(l.Spans)-1].To = now
		}
		if c.verbose && (m != nil || l.open) {
			if line := trace(m, life); line != l.traced {
				l.traced = line
				c.Add(at, record.Trace, family.Key, "member", life.Name+" "+line+progress(m))
			}
		}
		if l.open = m != nil; !l.open {
			continue
		}
		l.Zone, l.Node = cmp.Or(m.Zone, l.Zone), cmp.Or(m.Host, l.Node)
		if m.Node != nil {
			l.Image = m.Node.Spec.Image
		}
		if role := roleOf(m, life); len(l.Spans) == 0 || l.Spans[len(l.Spans)-1].Role != role {
			l.Spans = append(l.Spans, record.Span{Interval: record.Interval{From: now, To: now}, Role: role})
		}
	}
	if served := family.Now.SlotsServed(); len(ch.coverage) == 0 || ch.coverage[len(ch.coverage)-1].Slots != served {
		ch.coverage = append(ch.coverage, record.Coverage{At: now, Slots: served})
	}
}

func roleOf(m *world.Member, life *lineage.Life) record.Role {
	switch server := m.Server; {
	case server == nil && (life.Server != nil || m.Pod != nil && m.Pod.Status.Phase == corev1.PodFailed):
		return record.Dead
	case server == nil:
		return record.Pending
	case server.Hung || server.Partitioned:
		return record.Unreachable
	case len(server.Slots) > 0:
		return record.Primary
	case !server.Replica:
		return record.Joining
	case server.LinkUp:
		return record.Replica
	}
	return record.Syncing
}

// trace describes a member, but for what changes with every write.
func trace(m *world.Member, life *lineage.Life) string {
	if m == nil {
		return "is gone"
	}
	words := []string{string(roleOf(m, life)), m.Host}
	flag := func(word string, set bool) {
		if set {
			words = append(words, word)
		}
	}
	if m.Node != nil {
		words = append(words, string(m.Node.Spec.Lifecycle))
	}
	flag("no-ValkeyNode", m.Node == nil)
	flag("no-pod", m.Pod == nil)
	if m.Pod != nil {
		words = append(words, string(m.Pod.Status.Phase))
		flag("terminating", m.Pod.DeletionTimestamp != nil)
		flag("ready", slices.ContainsFunc(m.Pod.Status.Conditions, func(c corev1.PodCondition) bool {
			return c.Type == corev1.PodReady && c.Status == corev1.ConditionTrue
		}))
	}
	if s := m.Server; s != nil {
		words = append(words, s.Addr.String())
		flag(fmt.Sprintf("slots=%s epoch=%d", s.Slots, s.Epoch), len(s.Slots) > 0)
		flag("follows="+string(s.Primary), s.Replica)
		flag("synced", s.Synced)
		flag("migrating", s.Migrating)
		flag("hung", s.Hung)
		flag("partitioned", s.Partitioned)
		flag("hidden", s.Hidden)
	}
	return strings.Join(strings.Fields(strings.Join(words, " ")), " ")
}

func progress(m *world.Member) string {
	if m == nil || m.Server == nil {
		return ""
	}
	return fmt.Sprintf(" keys=%d offset=%d knows=%d", m.Server.Keys, m.Server.Offset, len(m.Server.Knows))
}

// Close ends the chronicle, and returns the timeline and each cluster's history.
func (c *Chronicle) Close(at time.Duration, stalls map[types.NamespacedName][]world.Stall) ([]record.Entry, []record.History) {
	var histories []record.History
	for _, family := range c.tree.Families {
		c.extend(family, at)
		ch := c.chapter(family.Key)
		history := record.History{Name: family.Key.Name, Coverage: ch.coverage, Stalls: merge(stalls[family.Key])}
		for _, l := range ch.lanes {
			history.Members = append(history.Members, l.Lane)
		}
		slices.SortStableFunc(history.Members, func(a, b record.Lane) int { return a.Shard - b.Shard })
		histories = append(histories, history)
	}
	return c.entries, histories
}

// merge joins the stalls that overlap.
func merge(stalls []world.Stall) (merged []record.Interval) {
	byStart := func(a, b world.Stall) int { return cmp.Compare(a.From, b.From) }
	for _, stall := range slices.SortedFunc(slices.Values(stalls), byStart) {
		from, to := record.Seconds(stall.From), record.Seconds(stall.To)
		if last := len(merged) - 1; last >= 0 && from <= merged[last].To {
			merged[last].To = max(merged[last].To, to)
		} else {
			merged = append(merged, record.Interval{From: from, To: to})
		}
	}
	return merged
}
