package runner

import (
	"cmp"
	"errors"
	"fmt"
	"slices"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"

	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
	"github.com/valkeyoperator/valkey-operator/sim/internal/judging/invariant"
	"github.com/valkeyoperator/valkey-operator/sim/internal/output/record"
	"github.com/valkeyoperator/valkey-operator/sim/internal/searching/scenario"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/platform"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

func (r *run) take(step *scenario.Step) error {
	c := r.subject()
	switch {
	case step.Wait != nil:
		return r.wait(step.Wait)
	case step.Expect != nil:
		return r.expect(step.Expect)
	case step.Mark != "":
		return r.mark(step.Mark)
	case step.Heal != "":
		return r.heal(func(fault lastingFault) bool { return step.Heal == scenario.Everything || step.Heal == fault.verb })
	case step.Load != nil || step.Traffic != nil:
		if !c.inUse || step.Load != nil && c.Now.SlotsServed() < admin.SlotCount {
			return r.cannot("cluster %s does not serve every slot; wait until it has settled", c.Key.Name)
		}
		if step.Load != nil {
			return r.load(c, step.Load)
		}
		return r.drive(c, step.Traffic)
	case step.Verb().Fault != "":
		return r.inject(step, c)
	}
	err := r.edit(step, c)
	if err == nil {
		r.stir()
		r.checker.Edited()
	}
	return err
}

func (r *run) edit(step *scenario.Step, c *cluster) error {
	switch {
	case step.Apply != nil:
		return r.apply(*step.Apply)
	case step.Patch != nil:
		return r.patch(step.Patch, c)
	case step.Delete != nil:
		return r.delete(step.Delete, c)
	case step.WipeStatus:
		return r.wipeStatus(c)
	case step.SaveObjects:
		return r.saveObjects(c)
	case step.RestoreObjects:
		return r.restoreObjects(c)
	case step.Certificate != nil:
		return r.issue(step.Certificate, c)
	case step.AddNodes != nil:
		r.tell(record.Edit, nil, "addNodes", "%d in %s", step.AddNodes.NodeCount(), step.AddNodes.Name)
		return r.addNodes(*step.AddNodes)
	case step.RemoveNodes != nil:
		return r.delete(&scenario.Delete{Ref: scenario.Ref{Kind: kube.Node, Of: step.RemoveNodes}}, c)
	case step.DeletePod != nil:
		return r.delete(&scenario.Delete{Ref: scenario.Ref{Kind: kube.Pod, Of: step.DeletePod}}, c)
	}
	return r.evict(step.Evict, c)
}

func (r *run) addNodes(zone scenario.Zone) error {
	for range zone.NodeCount() {
		r.nodes[zone.Name]++
		host := world.HostSpec{Name: scenario.NodeName(zone.Name, r.nodes[zone.Name]), Zone: zone.Name, Labels: zone.Labels, Pods: zone.PodsPerNode}
		if err := r.world.AddHost(r.ctx, host); err != nil {
			return err
		}
	}
	return nil
}

// lastingFault is a fault that has begun.
type lastingFault struct {
	world.Fault
	verb string
	// cluster is nil for a fault that may strike any.
	cluster *cluster
	// endsAt is zero for one that lasts until it is healed.
	endsAt time.Duration
	words  string
}

func (f lastingFault) silences() []string {
	if f.Kind == world.HostDown || f.Kind == world.HostIsolated || f.Kind == world.KubeletDown {
		return f.Hosts
	}
	return nil
}

// disturbances says what each fault excuses. The others excuse nothing.
var disturbances = map[world.FaultKind]invariant.Disturbance{
	world.Crash: invariant.Damaged, world.Hang: invariant.Damaged, world.Partition: invariant.Damaged,
	world.HostDown: invariant.Damaged, world.HostIsolated: invariant.Damaged,
	world.Drain: invariant.Upset, world.SidecarDies: invariant.Upset, world.FailProbes: invariant.Upset, world.KubeletDown: invariant.Upset,
	world.NoCapacity: invariant.Cramped,

	world.OperatorDown: invariant.Hindered, world.OperatorPartition: invariant.Hindered, world.StaleCache: invariant.Hindered,
	world.APIErrors: invariant.Hindered, world.LostReplies: invariant.Hindered, world.MaxClients: invariant.Hindered,
}

func (r *run) disturb(fault lastingFault) {
	disturbance := disturbances[fault.Kind]
	if fault.Effect == corev1.TaintEffectNoExecute {
		disturbance = invariant.Damaged
	}
	r.excuse(fault.cluster, disturbance, fault.silences())
}

// excuse tells the checker of a disturbance in one cluster or, if that is nil, in all.
func (r *run) excuse(only *cluster, disturbance invariant.Disturbance, silenced []string) {
	for _, c := range r.clusters {
		if only == nil || c == only {
			r.checker.Disturb(c.Key, disturbance, silenced)
		}
	}
}

func (r *run) inject(step *scenario.Step, c *cluster) error {
	verb := step.Verb()
	r.serial++
	fault := lastingFault{Fault: world.Fault{Kind: verb.Fault, Serial: r.serial, Cluster: c.Key}, verb: verb.Name}
	if err := r.aim(step, c, &fault); err != nil {
		return err
	}
	if fault.Pods != nil && fault.Hosts == nil {
		fault.cluster = c
	}
	words := fault.words
	if step.For != 0 {
		fault.endsAt, words = r.world.Now()+time.Duration(step.For), words+", for "+step.For.String()
	}
	if verb.Lasts {
		r.lasting = append(r.lasting, fault)
	}
	kind := record.Fault
	if slices.Contains([]world.FaultKind{world.Cordon, world.Taint, world.Drain}, fault.Kind) {
		kind = record.Edit
		r.checker.Edited()
	}
	r.tell(kind, fault.cluster, verb.Name, "%s", words)
	r.result.Faults[verb.Name]++
	r.stir()
	r.disturb(fault)
	err := r.world.Inject(r.ctx, fault.Fault)
	if _, refused := errors.AsType[admin.Refusal](err); refused || errors.Is(err, admin.ErrUnreachable) {
		return r.cannot("a server did not take the command: %v", err)
	}
	return err
}

// aim fills in a fault's victims and arguments, and the words that describe it.
func (r *run) aim(step *scenario.Step, c *cluster, fault *lastingFault) (err error) {
	pick := r.picker(c)
	switch fault.Kind {
	case world.Crash, world.Hang, world.Stranger, world.OpenSlot, world.FailProbes:
		victims := slices.Concat(step.Crash, step.Hang, step.Stranger, step.OpenSlot, step.FailProbes)
		if fault.Pods, fault.words, err = pick.servers(victims); err == nil && fault.Kind == world.OpenSlot {
			return r.aimOpenSlot(pick.cluster, fault)
		}
	case world.SidecarDies:
		fault.Pods, fault.words, err = pick.pods(step.SidecarDies, func(m *world.Member) bool { return m.Server != nil && platform.HasSidecar(m.Server.Pod) })
	case world.MaxClients:
		fault.Pods, fault.words, err = pick.servers(step.MaxClients)
	case world.BigKey:
		if !c.inUse || c.Now.SlotsServed() < admin.SlotCount {
			return r.cannot("cluster %s does not serve every slot; wait until it has settled", c.Key.Name)
		}
		fault.Slot, fault.Bytes, fault.words = step.BigKey.Slot, int64(step.BigKey.Size), fmt.Sprintf("%s in slot %d", step.BigKey.Size, step.BigKey.Slot)
	case world.HostDown, world.HostIsolated, world.Cordon, world.Drain, world.NoCapacity, world.KubeletDown:
		fault.Hosts, fault.words, err = pick.hosts(slices.Concat(step.NodeDown, step.NodeIsolated, step.Cordon, step.Drain, step.NoCapacity, step.KubeletDown))
	case world.Taint:
		fault.Name, fault.Effect = step.Taint.Key, cmp.Or(corev1.TaintEffect(step.Taint.Effect), corev1.TaintEffectNoSchedule)
		fault.Hosts, fault.words, err = pick.hosts(step.Taint.Nodes)
		fault.words += " with " + fault.Name + ":" + string(fault.Effect)
	case world.Partition:
		return aimPartition(pick, step.Partition, fault)
	case world.OperatorPartition:
		fault.Pods, fault.Hosts, fault.words, err = pick.side(step.OperatorPartition)
	case world.ReplicationLag:
		fault.Pods, fault.Hosts, fault.words, err = pick.side(step.ReplicationLag.Members)
		fault.Delay, fault.words = time.Duration(step.ReplicationLag.By), fault.words+" by "+step.ReplicationLag.By.String()
	case world.LoadFunction:
		fault.Pods, _, err = pick.servers(scenario.Victims{{Who: scenario.Primaries, Shard: scenario.AnyShard}})
		fault.Name, fault.words = step.LoadFunction, "library "+step.LoadFunction+" on every primary"
	case world.AddUser:
		fault.Pods, _, err = pick.servers(scenario.Victims{{Who: scenario.All, Shard: scenario.AnyShard}})
		fault.Name, fault.words = step.AddUser, "user "+step.AddUser+" on every member"
	default:
		configure(step, c, fault)
	}
	return err
}

func aimPartition(pick picker, cut *scenario.Partition, fault *lastingFault) (err error) {
	others := "everyone else"
	if fault.Pods, fault.Hosts, fault.words, err = pick.side(cut.Members); err == nil && cut.From != nil {
		fault.Others, fault.OtherHosts, others, err = pick.side(cut.From)
	}
	fault.OneWay, fault.words = cut.OneWay, fault.words+" from "+others
	if cut.OneWay {
		fault.words += ", one way"
	}
	return err
}

func (r *run) aimOpenSlot(cluster *world.Cluster, fault *lastingFault) error {
	shards := cluster.Shards()
	from := slices.IndexFunc(shards, func(s world.Shard) bool { return s.Primary.Name == fault.Pods[0].Name })
	if from < 0 || len(shards) < 2 {
		return r.cannot("openSlot needs a primary, and another shard to move to")
	}
	fault.Pods, fault.Slot = fault.Pods[:1], shards[from].Slots[0].First
	fault.Others = podsOf(cluster, []*world.Member{shards[(from+1)%len(shards)].Primary})
	fault.words = "slot " + admin.Slots{{First: fault.Slot, Last: fault.Slot}}.String() + " of " + fault.words
	return nil
}

func (r *run) heal(ends func(lastingFault) bool) error {
	for i := slices.IndexFunc(r.lasting, ends); i >= 0; i = slices.IndexFunc(r.lasting, ends) {
		fault := r.lasting[i]
		r.lasting, fault.End = slices.Delete(r.lasting, i, i+1), true
		r.tell(record.Fault, fault.cluster, "heal", "%s", strings.TrimSuffix(fault.verb+": "+fault.words, ": "))
		r.stir()
		if fault.Kind == world.StaleCache {
			r.freshAt = max(r.freshAt, r.world.Now()+fault.Delay)
		}
		if err := r.world.Inject(r.ctx, fault.Fault); err != nil {
			return err
		}
	}
	return nil
}
