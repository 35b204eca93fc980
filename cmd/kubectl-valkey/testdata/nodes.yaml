apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyNode
metadata:
  name: demo-a
  namespace: shop
  ownerReferences:
    - {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, name: demo, uid: CLUSTER_UID, controller: true}
  labels:
    app.kubernetes.io/instance: demo
    valkey.gomomento.com/role: replica
    valkey.gomomento.com/synced: "true"
    valkey.gomomento.com/zone: zone-b
  annotations:
    valkey.gomomento.com/host: node-2
    valkey.gomomento.com/address: 10.0.0.2
spec: {clusterName: demo, shardIndex: 0, image: "valkey/valkey:9.0.3", lifecycle: Active}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyNode
metadata:
  name: demo-b
  namespace: shop
  ownerReferences:
    - {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, name: demo, uid: CLUSTER_UID, controller: true}
  labels:
    app.kubernetes.io/instance: demo
    valkey.gomomento.com/role: primary
    valkey.gomomento.com/synced: "true"
    valkey.gomomento.com/zone: zone-a
  annotations:
    valkey.gomomento.com/host: node-1
    valkey.gomomento.com/address: 10.0.0.1
    valkey.gomomento.com/slot-count: "8192"
    valkey.gomomento.com/slots: 0-8191
spec: {clusterName: demo, shardIndex: 0, image: "valkey/valkey:9.0.3", lifecycle: Active}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyNode
metadata:
  name: demo-c
  namespace: shop
  ownerReferences:
    - {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, name: demo, uid: CLUSTER_UID, controller: true}
  labels:
    app.kubernetes.io/instance: demo
    valkey.gomomento.com/role: primary
    valkey.gomomento.com/synced: "true"
    valkey.gomomento.com/zone: zone-c
  annotations:
    valkey.gomomento.com/host: node-3
    valkey.gomomento.com/address: 10.0.0.3
    valkey.gomomento.com/slot-count: "8192"
    valkey.gomomento.com/slots: 8192-9000,9001-9100,9101-9200,9201-16383
spec: {clusterName: demo, shardIndex: 1, image: "valkey/valkey:9.0.3", lifecycle: Active}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyNode
metadata:
  name: demo-d
  namespace: shop
  ownerReferences:
    - {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, name: demo, uid: CLUSTER_UID, controller: true}
  labels:
    app.kubernetes.io/instance: demo
spec: {clusterName: demo, shardIndex: 1, image: "valkey/valkey:9.0.3", lifecycle: Joining}
---
# Left by an earlier cluster of the same name, so no member.
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyNode
metadata:
  name: demo-e
  namespace: shop
  ownerReferences:
    - {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, name: demo, uid: another, controller: true}
  labels:
    app.kubernetes.io/instance: demo
spec: {clusterName: demo, shardIndex: 2, image: "valkey/valkey:9.0.3", lifecycle: Active}
