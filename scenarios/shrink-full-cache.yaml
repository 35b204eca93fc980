description: A full cache gets less memory and fewer shards, but only once its owner accepts eviction.
data: {keys: 240000, valueBytes: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: less memory
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {memory: 64Mi}}}
  - wait: 1m
  - expect:
      conditions:
        Progressing: {reason: Blocked, message: allow-eviction}
      replacedPods: 0
      evictedKeys: 0
  - patch:
      metadata:
        annotations: {valkey.gomomento.com/allow-eviction: "true"}
  - wait: settled
  - expect: {replacedPods: 6, evictedKeys: {min: 1}, lostWrites: 0}

  - mark: fewer shards
  - patch: {spec: {shards: 2}}
  - wait: settled
  - expect: {shards: 2, evictedKeys: {min: 1}, lostWrites: 0, dataLoss: false}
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
  shards: 3
  replicasPerShard: 1
