description: The shard count changes again while slots are moving, and the cluster heads for the new one.
data: {keys: 1000000, valueBytes: 1000} # enough that a migration takes a while
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {spec: {shards: 6}}
  - wait: {action: MoveSlots}
  - patch: {spec: {shards: 2}}
  - wait: settled
  - expect: {shards: 2, members: 4, failovers: 0, lostWrites: 0}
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
  shards: 3
  replicasPerShard: 1
