description: A receiver fills up after the estimate was made. The migration fails, and no key is evicted.
data: {keys: 60000, valueBytes: 4000}
steps:
  - wait: settled
  - patch: {spec: {shards: 2}}
  - wait: {action: MoveSlots}
  - bigKey: {slot: 100, size: 100Mi}
  - wait: 2m
  - expect: {conditions: {Progressing: {reason: Blocked}}, evictedKeys: 0, lostWrites: 0}
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {memory: 512Mi}}}
  - wait: settled
  - expect: {shards: 2, evictedKeys: 0, settings: {maxmemory-policy: allkeys-lru}}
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
