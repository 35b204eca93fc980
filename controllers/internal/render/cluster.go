package render

import (
	"strconv"

	corev1 "k8s.io/api/core/v1"
	policyv1 "k8s.io/api/policy/v1"
	"k8s.io/apimachinery/pkg/util/intstr"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
	"github.com/valkeyoperator/valkey-operator/controllers/admin"
	"github.com/valkeyoperator/valkey-operator/controllers/internal/settings"
)

// ACLKey is the key of the ACL file in its ConfigMap.
const ACLKey = settings.ACLFile

const (
	clientPortName = "valkey"
	busPortName    = "valkey-bus"
)

// Service is the cluster's headless Service. It lists only Ready pods, so no client starts from an empty newcomer.
func Service(cluster *v1.ValkeyCluster) *corev1.Service {
	return &corev1.Service{
		ObjectMeta: Meta(cluster, cluster.Name),
		Spec: corev1.ServiceSpec{
			Type:      corev1.ServiceTypeClusterIP,
			ClusterIP: corev1.ClusterIPNone,
			Selector:  clusterLabels(cluster.Name),
			Ports: []corev1.ServicePort{
				servicePort(clientPortName, admin.ClientPort),
				servicePort(busPortName, admin.BusPort),
			},
		},
	}
}

// servicePort spells out the API server's defaults, so that a stored port equals a rendered one.
func servicePort(name string, port int32) corev1.ServicePort {
	return corev1.ServicePort{
		Name:        name,
		Port:        port,
		TargetPort:  intstr.FromInt32(port),
		Protocol:    corev1.ProtocolTCP,
		AppProtocol: new("tcp"),
	}
}

// Budget lets an eviction take one of a shard's synced copies, and never the last.
func Budget(cluster *v1.ValkeyCluster, shard, replicas int) *policyv1.PodDisruptionBudget {
	meta := Meta(cluster, BudgetName(cluster.Name, shard))
	meta.Labels[v1.LabelShardIndex] = strconv.Itoa(shard)
	synced := shardSelector(cluster.Name, shard)
	synced.MatchLabels[v1.LabelSynced] = "true"
	return &policyv1.PodDisruptionBudget{
		ObjectMeta: meta,
		Spec: policyv1.PodDisruptionBudgetSpec{
			MinAvailable: new(intstr.FromInt32(int32(max(1, replicas)))),
			Selector:     synced,
		},
	}
}

// ACLConfigMap holds the ACL file that every member mounts.
func ACLConfigMap(cluster *v1.ValkeyCluster, text string) *corev1.ConfigMap {
	return &corev1.ConfigMap{
		ObjectMeta: Meta(cluster, ACLName(cluster.Name)),
		Data:       map[string]string{ACLKey: text},
	}
}
