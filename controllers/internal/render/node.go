package render

import (
	"fmt"
	"hash/fnv"
	"strconv"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// Node is a new member. The same cluster and serial give the same name, so creating it twice is harmless.
func Node(cluster *v1.ValkeyCluster, serial int64, shard int, join v1.JoinType, template v1.MemberTemplate, aim *v1.Aim) *v1.ValkeyNode {
	meta := Meta(cluster, NodeName(cluster, serial))
	meta.Labels[v1.LabelShardIndex] = strconv.Itoa(shard)
	meta.Labels[v1.LabelJoinType] = string(join)
	meta.Annotations = map[string]string{v1.AnnotationSerial: strconv.FormatInt(serial, 10)}
	meta.Finalizers = []string{v1.FinalizerNode}

	member := settings.Member{Name: meta.Name, TLS: template.TLSSecret != ""}
	if announcesHostname(&template) {
		member.Hostname = meta.Name + "." + ServiceHost(cluster, template.Networking.ClusterDomain)
	}
	all := settings.WithDefaults(template.ConfigSettings, template.Memory)
	member.Force(all)

	return &v1.ValkeyNode{
		ObjectMeta: meta,
		Spec: v1.ValkeyNodeSpec{
			ClusterName:    cluster.Name,
			ShardIndex:     int32(shard),
			MemberTemplate: *template.DeepCopy(),
			ValkeySettings: all,
			Aim:            aim.DeepCopy(),
			Lifecycle:      v1.LifecycleJoining,
		},
	}
}

// NodeName is the cluster's name and five hex digits, which repeat only after 2^20 serials.
// They depend on the UID, so a cluster that is made again does not meet the names of the last.
func NodeName(cluster *v1.ValkeyCluster, serial int64) string {
	const mask = 1<<20 - 1
	hash := fnv.New64a()
	hash.Write([]byte(cluster.UID))
	key := hash.Sum64()
	// Adding, multiplying by an odd number and folding the high half down can each be undone.
	suffix := uint64(serial)
	for range 3 {
		suffix = (suffix + key) * 0x9e377 & mask
		suffix ^= suffix >> 10
		key >>= 20
	}
	return fmt.Sprintf("%s-%05x", cluster.Name, suffix)
}

func announcesHostname(template *v1.MemberTemplate) bool {
	return template.Networking != nil && template.Networking.PreferredEndpointType == v1.EndpointHostname
}
