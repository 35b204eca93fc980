description: The primary that is receiving slots crashes. Its shard is repaired, and the scale-out goes on.
data: {keys: 1000000, valueBytes: 1000} # enough that a migration takes a while
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {spec: {shards: 4}}
  - wait: {action: MoveSlots}
  - wait: 200ms
  - crash: migrating member of shard 3
  - wait: settled
  # The keys stay with their old shard until a migration ends.
  - expect: {shards: 4, replicasPerShard: 1, dataLoss: false, lostWrites: 0}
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
