package invariant

import (
	"cmp"
	"fmt"
	"slices"
	"strings"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/api/meta"
	"k8s.io/apimachinery/pkg/api/resource"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/sim/internal/worlds/world"
)

// Unsettled says what is unfinished, or nothing if all is as the specs ask. Servers that
// run on unheard, on Nodes that are down or isolated, are beyond the operator's reach.
func (c *Checker) Unsettled(silent []string) string {
	for _, host := range c.truth.Hosts {
		ready := slices.ContainsFunc(host.Status.Conditions, func(c corev1.NodeCondition) bool {
			return c.Type == corev1.NodeReady && c.Status == corev1.ConditionTrue
		})
		if !ready && !slices.Contains(silent, host.Name) {
			return "Node " + host.Name + " is not Ready yet"
		}
	}
	for _, cluster := range c.truth.Clusters {
		if what := c.unfinished(cluster, silent); what != "" {
			return "cluster " + cluster.Key.Name + ": " + what
		}
	}
	for _, mover := range c.truth.Movers {
		if mover.DeletionTimestamp != nil && !slices.Contains(silent, mover.Spec.NodeName) {
			return mover.Name + " is shutting down"
		}
	}
	return ""
}

func (c *Checker) unfinished(cluster *world.Cluster, silent []string) string {
	members := cluster.Where(func(m *world.Member) bool { return m.Node != nil || !slices.Contains(silent, m.Host) })
	if cluster.Object == nil {
		orphaned := func(m *world.Member) bool { return m.Node != nil && len(m.Node.OwnerReferences) == 0 }
		if members = slices.DeleteFunc(members, orphaned); len(members) > 0 {
			return "it is deleted, but " + members[0].Name + " is left"
		}
		return ""
	}
	if cluster.Deleted() {
		return "it is still being deleted"
	}
	shards := cluster.Shards()
	if what := cmp.Or(unfinishedStatus(cluster.Object), unfinishedShards(cluster, shards, members), unfinishedBackups(cluster), unfinishedRollout(cluster.Object)); what != "" {
		return what
	}
	want := c.Menu.resolve(cluster.Object.Spec.ConfigRef)
	for _, m := range members {
		if what := unfinishedMember(cluster, m, c.truth.Host(m.Host)); what != "" {
			return m.Name + " " + what
		}
		if what := outdated(m.Pod, c.truth.Host(m.Host), &cluster.Object.Spec, want); what != "" && !cluster.Object.Spec.Paused {
			return m.Name + " " + what
		}
	}
	if placement := cluster.Object.Spec.Placement; placement != nil && placement.ZoneSpread == v1alpha1.ZoneSpreadRequired && len(silent) == 0 && !cluster.Object.Spec.Paused {
		for _, shard := range shards {
			if zones := world.ZonesOf(shard.Copies()); len(zones) < min(len(shard.Copies()), len(usableZones(c.truth.Hosts, placement))) {
				return fmt.Sprintf("shard %d is only in %v, though its spread is required", shard.Primary.Shard, zones)
			}
		}
	}
	return ""
}

func unfinishedStatus(object *v1alpha1.ValkeyCluster) string {
	status := &object.Status
	switch {
	case status.ObservedGeneration != object.Generation:
		return "its status is of an older spec"
	case status.State != v1alpha1.StateActive:
		return "it is " + string(status.State) + ": " + status.Message
	case !meta.IsStatusConditionTrue(status.Conditions, v1alpha1.ConditionReady):
		return "it is not Ready: " + status.Message
	}
	for _, condition := range status.Conditions {
		switch condition.Type + "=" + string(condition.Status) {
		case v1alpha1.ConditionDegraded + "=True", v1alpha1.ConditionProgressing + "=True", v1alpha1.ConditionACLApplied + "=False", v1alpha1.ConditionResolved + "=False":
			return condition.Type + " is " + string(condition.Status) + ": " + condition.Message
		}
	}
	return ""
}

func unfinishedShards(cluster *world.Cluster, shards []world.Shard, members []*world.Member) string {
	spec, served, copies := &cluster.Object.Spec, 0, 0
	for _, shard := range shards {
		served, copies = served+shard.Slots.Count(), copies+1+len(shard.Replicas)
	}
	if served != admin.SlotCount {
		return fmt.Sprintf("only %d slots have a primary", served)
	}
	if copies != len(members) {
		return fmt.Sprintf("it has %d members, of which %d are synced copies", len(members), copies)
	}
	// A paused cluster keeps the shape that it had.
	if spec.Paused {
		return ""
	}
	if len(shards) != int(spec.Shards) {
		return fmt.Sprintf("%d shards own slots, and %d are asked for", len(shards), spec.Shards)
	}
	for _, shard := range shards {
		if extra := shard.Slots.Count() - admin.SlotCount/len(shards); extra < 0 || extra > 1 {
			return fmt.Sprintf("shard %d has %d slots, which is not an even share", shard.Primary.Shard, shard.Slots.Count())
		}
		if len(shard.Replicas) != int(spec.ReplicasPerShard) {
			return fmt.Sprintf("shard %d has %d synced replicas, and %d are asked for", shard.Primary.Shard, len(shard.Replicas), spec.ReplicasPerShard)
		}
		for _, replica := range shard.Replicas {
			if replica.Shard != shard.Primary.Shard {
				return fmt.Sprintf("%s of shard %d follows the primary of shard %d", replica.Name, replica.Shard, shard.Primary.Shard)
			}
		}
	}
	return ""
}

func unfinishedMember(cluster *world.Cluster, m *world.Member, host *corev1.Node) string {
	switch {
	case m.Server == nil || m.Server.Hung || host == nil:
		return "does not answer"
	case m.Retired() || m.Node.Spec.Lifecycle != v1alpha1.LifecycleActive:
		return "is joining or leaving"
	case m.Server.Nameless:
		return "announces no address"
	case m.Server.Migrating:
		return "is migrating slots"
	case underMaintenance(host):
		return "is on a Node under maintenance"
	}
	known := len(m.Server.Knows)
	if want := len(cluster.Where(func(o *world.Member) bool { return o.Node != nil })) - 1; known != want {
		return fmt.Sprintf("knows %d other nodes, where there are %d", known, want)
	}
	return ""
}

func outdated(pod *corev1.Pod, host *corev1.Node, spec *v1alpha1.ValkeyClusterSpec, want wanted) string {
	container := world.ValkeyContainer(pod)
	differs := func(name corev1.ResourceName, text string) bool {
		quantity, err := resource.ParseQuantity(text)
		return err == nil && !quantity.Equal(container.Resources.Limits[name])
	}
	byName := spec.TLS != nil
	if spec.Networking != nil && spec.Networking.PreferredEndpointType != "" {
		byName = spec.Networking.PreferredEndpointType == v1alpha1.EndpointHostname
	}
	switch image, _, _ := strings.Cut(container.Image, "@"); {
	case image != want.image:
		return "runs " + image + ", not " + want.image
	case differs(corev1.ResourceCPU, want.cpu) || differs(corev1.ResourceMemory, want.memory):
		return "has other resources than its config gives"
	case !allows(spec.Placement, host):
		return "is on " + host.Name + ", which the placement does not allow"
	case byName != (pod.Spec.Hostname != ""):
		return "announces the wrong type of endpoint"
	}
	for key := range spec.PodAnnotations {
		if _, has := pod.Annotations[key]; !has {
			return "lacks one of podAnnotations"
		}
	}
	return ""
}
