description: A scale-in that would not fit in memory does not start. With more memory it goes ahead.
data: {keys: 200000, valueBytes: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: scale in
  - patch: {spec: {shards: 2}}
  - wait: 1m
  - expect:
      conditions:
        Ready: true
        Progressing: {reason: Blocked, message: would not fit in memory}
      shards: 4
      slotsMoved: 0
  # The roll to larger members comes first, and then the slots move.
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {memory: 256Mi}}}
  - wait: settled
  - expect: {shards: 2, lostWrites: 0, evictedKeys: 0}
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
  resources: {memory: 128Mi}
  valkey: {maxmemory-policy: allkeys-lru}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 4
  replicasPerShard: 1
