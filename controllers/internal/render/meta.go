// Package render turns a cluster and its members into Kubernetes objects,
// valkey.conf and users.acl. What it returns shares no memory with its arguments.
package render

import (
	"strconv"

	metav1 "k8s.io/apimachinery/pkg/apis/meta/v1"

	v1 "github.com/valkeyoperator/valkey-operator/api/v1alpha1"
)

// AuthSecretName names the Secret with the system passwords.
func AuthSecretName(cluster string) string { return cluster + "-operator-auth" }

// StateSecretName names the Secret with what else the operator must remember in private.
func StateSecretName(cluster string) string { return cluster + "-operator-state" }

// TLSSecretName names the Secret with the TLS material in force, which pods mount.
func TLSSecretName(cluster string) string { return cluster + "-operator-tls" }

// ACLName names the ConfigMap with users.acl.
func ACLName(cluster string) string { return cluster + "-acl" }

// ConfigName names the ConfigMap with a member's valkey.conf.
func ConfigName(node string) string { return node + "-config" }

// BudgetName names a shard's PodDisruptionBudget.
func BudgetName(cluster string, shard int) string { return cluster + "-shard-" + strconv.Itoa(shard) }

// ServiceHost is the DNS name of the cluster's Service.
func ServiceHost(cluster *v1.ValkeyCluster, domain string) string {
	return cluster.Name + "." + cluster.Namespace + ".svc." + domain
}

// Meta is the metadata of an object that the cluster owns.
func Meta(cluster *v1.ValkeyCluster, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:            name,
		Namespace:       cluster.Namespace,
		Labels:          clusterLabels(cluster.Name),
		OwnerReferences: controlledBy("ValkeyCluster", &cluster.ObjectMeta),
	}
}

// memberMeta is the metadata of an object that the node owns.
func memberMeta(node *v1.ValkeyNode, name string) metav1.ObjectMeta {
	return metav1.ObjectMeta{
		Name:            name,
		Namespace:       node.Namespace,
		Labels:          memberLabels(node),
		OwnerReferences: controlledBy("ValkeyNode", &node.ObjectMeta),
	}
}

var apiVersion = v1.GroupVersion.String()

func controlledBy(kind string, owner *metav1.ObjectMeta) []metav1.OwnerReference {
	return []metav1.OwnerReference{{
		APIVersion:         apiVersion,
		Kind:               kind,
		Name:               owner.Name,
		UID:                owner.UID,
		Controller:         new(true),
		BlockOwnerDeletion: new(true),
	}}
}

func clusterLabels(cluster string) map[string]string {
	return map[string]string{
		v1.LabelName:      v1.AppName,
		v1.LabelInstance:  cluster,
		v1.LabelManagedBy: v1.ManagerName,
	}
}

func memberLabels(node *v1.ValkeyNode) map[string]string {
	labels := clusterLabels(node.Spec.ClusterName)
	labels[v1.LabelShardIndex] = strconv.Itoa(int(node.Spec.ShardIndex))
	return labels
}

func shardSelector(cluster string, shard int) *metav1.LabelSelector {
	return &metav1.LabelSelector{MatchLabels: map[string]string{
		v1.LabelInstance:   cluster,
		v1.LabelShardIndex: strconv.Itoa(shard),
	}}
}
