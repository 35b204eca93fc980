description: The operator's cache lags behind its own writes. It still adds no member twice, and removes none by mistake.
before:
  - staleCache: 2s
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - expect: {members: 6, replacedPods: 0}
  - crash: replica of shard 0
  - patch: {spec: {shards: 4}}
  - wait: settled
  - expect: {members: 8, replacedPods: 1, lostWrites: 0}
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
