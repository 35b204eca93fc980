description: The passwords of orphaned members are gone. They are left alone, and no second cluster forms behind their Service.
data: {keys: 1000}
steps:
  - wait: settled
  - delete: {propagation: Orphan}
  - wait: {until: {objects: [{kind: ValkeyCluster, absent: true}]}, within: 30s}
  - delete: Secret/demo-operator-auth
  - delete: Secret/demo-operator-state
  - apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, metadata: {name: demo}, spec: {configRef: standard, shards: 1, replicasPerShard: 1}}
  - wait: 3m
  - expect: {state: Creating, message: is not taken back, members: 2, slotsServed: 16384}
  - deletePod: all
  - wait: settled
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
