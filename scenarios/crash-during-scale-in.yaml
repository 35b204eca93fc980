description: The primary that is giving up its slots crashes. Its replica takes over, and the scale-in goes on.
data: {keys: 1000000, valueBytes: 1000} # enough that a migration takes a while
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {spec: {shards: 3}}
  - wait: {action: MoveSlots}
  - wait: 200ms
  - crash: primary of shard 3
  - wait: settled
  - expect:
      shards: 3
      members: 6
      failovers: 1
      dataLoss: false
      lostWrites: {max: 1} # a write that had not reached the replica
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
  shards: 4
  replicasPerShard: 1
