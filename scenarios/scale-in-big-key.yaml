description: A leaving shard has most of its weight in one key, which would fit nowhere. The change does not start.
data: {keys: 60000, valueBytes: 4000}
steps:
  - wait: settled
  - bigKey: {slot: 16300, size: 90Mi}
  - patch: {spec: {shards: 2}}
  - wait: 2m
  - expect: {conditions: {Progressing: {reason: Blocked, message: would not fit}}, slotsMoved: 0, evictedKeys: 0, lostWrites: 0}
  - patch: {spec: {shards: 3}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 256Mi}, valkey: {maxmemory-policy: allkeys-lru}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
