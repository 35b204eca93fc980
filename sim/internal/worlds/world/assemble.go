package world

import (
	"cmp"
	"context"
	"errors"
	"slices"
	"sort"
	"strconv"
	"strings"
	"time"

	corev1 "k8s.io/api/core/v1"
	"k8s.io/apimachinery/pkg/types"
	"sigs.k8s.io/controller-runtime/pkg/client"

	"github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/kube"
)

// Assemble joins the objects that reader holds with the servers that run. It keeps pointers to both.
func Assemble(ctx context.Context, at time.Duration, reader kube.Reader, servers []*Server) (*Truth, error) {
	var everywhere types.NamespacedName
	clusters, clustersErr := kube.All[*v1alpha1.ValkeyCluster](ctx, reader, everywhere)
	nodes, nodesErr := kube.All[*v1alpha1.ValkeyNode](ctx, reader, everywhere)
	pods, podsErr := kube.All[*corev1.Pod](ctx, reader, everywhere)
	hosts, hostsErr := kube.All[*corev1.Node](ctx, reader, everywhere)
	backups, backupsErr := kube.All[*v1alpha1.ValkeyBackup](ctx, reader, everywhere)
	if err := errors.Join(clustersErr, nodesErr, podsErr, hostsErr, backupsErr); err != nil {
		return nil, err
	}

	truth := &Truth{At: at, Hosts: hosts}
	for _, object := range clusters {
		truth.ensure(client.ObjectKeyFromObject(object), int(object.Status.Members)+2).Object = object
	}
	for _, backup := range backups {
		if cluster := truth.Cluster(types.NamespacedName{Namespace: backup.Namespace, Name: backup.Spec.ClusterRef}); cluster != nil {
			cluster.Backups = append(cluster.Backups, backup)
		}
	}
	for _, node := range nodes {
		key := types.NamespacedName{Namespace: node.Namespace, Name: node.Spec.ClusterName}
		member := truth.ensure(key, 0).ensure(node.Name)
		member.Node, member.Shard = node, int(node.Spec.ShardIndex)
	}
	for _, pod := range pods {
		if member := truth.place(pod); member != nil {
			member.Pod = pod
		} else if IsMover(pod) {
			truth.Movers = append(truth.Movers, pod)
		}
	}
	for _, server := range servers {
		if member := truth.place(server.Pod); member != nil {
			member.Server = server
		}
	}
	slices.SortFunc(truth.Clusters, func(a, b *Cluster) int {
		return cmp.Or(strings.Compare(a.Key.Namespace, b.Key.Namespace), strings.Compare(a.Key.Name, b.Key.Name))
	})
	return truth, nil
}

// ClusterOf returns the key of the cluster that an object is labelled as part of.
func ClusterOf(object client.Object) types.NamespacedName {
	if _, isCluster := object.(*v1alpha1.ValkeyCluster); isCluster {
		return client.ObjectKeyFromObject(object)
	}
	return types.NamespacedName{Namespace: object.GetNamespace(), Name: object.GetLabels()[v1alpha1.LabelInstance]}
}

// place returns the member that a pod is for, with what the pod tells filled in. It is nil for other pods.
func (t *Truth) place(pod *corev1.Pod) *Member {
	shard, err := strconv.Atoi(pod.Labels[v1alpha1.LabelShardIndex])
	if err != nil {
		return nil
	}
	member := t.ensure(ClusterOf(pod), 0).ensure(pod.Name)
	member.Shard = shard
	if member.Host == "" && pod.Spec.NodeName != "" {
		member.Host = pod.Spec.NodeName
		if host := t.Host(member.Host); host != nil {
			member.Zone = host.Labels[corev1.LabelTopologyZone]
		}
	}
	return member
}

func (t *Truth) ensure(key types.NamespacedName, room int) *Cluster {
	cluster := t.Cluster(key)
	if cluster == nil {
		cluster = &Cluster{Key: key, Members: make([]Member, 0, room)}
		t.Clusters = append(t.Clusters, cluster)
	}
	return cluster
}

func (c *Cluster) ensure(name string) *Member {
	i, found := len(c.Members), false
	if i > 0 && c.Members[i-1].Name >= name {
		i, found = c.search(name)
	}
	if !found {
		c.Members = slices.Insert(c.Members, i, Member{Name: name})
	}
	return &c.Members[i]
}

func (c *Cluster) search(name string) (int, bool) {
	i := sort.Search(len(c.Members), func(i int) bool { return c.Members[i].Name >= name })
	return i, i < len(c.Members) && c.Members[i].Name == name
}

// Cluster returns the cluster with this key, or nil.
func (t *Truth) Cluster(key types.NamespacedName) *Cluster {
	for _, cluster := range t.Clusters {
		if cluster.Key == key {
			return cluster
		}
	}
	return nil
}

// Host returns the Node with this name, or nil.
func (t *Truth) Host(name string) *corev1.Node {
	for _, host := range t.Hosts {
		if host.Name == name {
			return host
		}
	}
	return nil
}

// Member returns the member with this name, or nil. The cluster may be nil.
func (c *Cluster) Member(name string) *Member {
	if c == nil {
		return nil
	}
	if i, found := c.search(name); found {
		return &c.Members[i]
	}
	return nil
}

// Refresh returns the truth in which each of before has become the server at the same place in after.
// Clusters with no change are shared, and with no change at all it is t itself.
func (t *Truth) Refresh(at time.Duration, before, after []*Server) *Truth {
	next := t
	for i, server := range after {
		if server == before[i] {
			continue
		}
		if next == t {
			next = &Truth{At: at, Clusters: slices.Clone(t.Clusters), Hosts: t.Hosts, Movers: t.Movers}
		}
		for c, cluster := range next.Clusters {
			if m, found := cluster.search(server.Pod.Name); found && cluster.Members[m].Server == before[i] {
				if cluster == t.Clusters[c] {
					next.Clusters[c] = &Cluster{Key: cluster.Key, Object: cluster.Object, Members: slices.Clone(cluster.Members), Backups: cluster.Backups}
				}
				next.Clusters[c].Members[m].Server = server
			}
		}
	}
	return next
}

// Revise returns the truth in which one object has become another version of itself, or nil if that takes a new Assemble.
// The other clusters are shared.
func (t *Truth) Revise(at time.Duration, before, after client.Object) *Truth {
	if before == nil || after == nil || !samePlace(before, after) {
		return nil
	}
	for i, cluster := range t.Clusters {
		revised, m := *cluster, cluster.Member(before.GetName())
		switch {
		case before == cluster.Object:
			revised.Object = after.(*v1alpha1.ValkeyCluster)
		case m != nil && before == m.Node:
			revised.Members = slices.Clone(cluster.Members)
			revised.Member(m.Name).Node = after.(*v1alpha1.ValkeyNode)
		case m != nil && before == m.Pod:
			revised.Members = slices.Clone(cluster.Members)
			revised.Member(m.Name).Pod = after.(*corev1.Pod)
		default:
			continue
		}
		next := &Truth{At: at, Clusters: slices.Clone(t.Clusters), Hosts: t.Hosts, Movers: t.Movers}
		next.Clusters[i] = new(revised)
		return next
	}
	return nil
}

// samePlace is false of a pod that has come to be on another Node, or of another shard or cluster.
func samePlace(before, after client.Object) bool {
	was, isPod := before.(*corev1.Pod)
	if !isPod {
		return true
	}
	is := after.(*corev1.Pod)
	return was.Spec.NodeName == is.Spec.NodeName && ClusterOf(was) == ClusterOf(is) && was.Labels[v1alpha1.LabelShardIndex] == is.Labels[v1alpha1.LabelShardIndex]
}
