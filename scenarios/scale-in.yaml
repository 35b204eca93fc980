description: Six shards become three. Each slot goes straight to its last owner, so no shard fills up on the way.
# About 38 MiB a shard before and 76 MiB after. One shard could not hold what all three give up.
data: {keys: 230000, valueBytes: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: scale in
  - patch: {spec: {shards: 3}}
  - wait: settled
  - expect:
      shards: 3
      members: 6
      slotsMoved: {min: 8190, max: 8193} # half of 16384
      failovers: 0
      lostWrites: 0
      evictedKeys: 0
      stallAtMost: 500ms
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
  resources: {memory: 160Mi}
  valkey: {maxmemory-policy: allkeys-lru}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 6
  replicasPerShard: 1
