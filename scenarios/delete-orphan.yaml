description: Deleting a cluster with the Orphan policy leaves its members serving, with no finalizer to hold them.
steps:
  - wait: settled
  - delete: {propagation: Orphan}
  - wait: {until: {objects: [{kind: ValkeyCluster, absent: true}]}, within: 30s}
  - wait: 1m
  - expect:
      slotsServed: 16384
      objects:
        - {kind: ValkeyNode, of: all, has: {metadata: {ownerReferences: null, finalizers: null}}}
        - {kind: Secret, name: demo-operator-auth, has: {metadata: {finalizers: null}}}
        - {kind: Service}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.1.0
  version: 9.1.0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
