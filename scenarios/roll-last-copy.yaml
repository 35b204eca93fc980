description: An upgrade arrives while a shard is down to its last copy. The shard gets its replica back first.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: replica lost
  - slowSync: 1m
  - crash: replica of shard 0
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: 45s
  - expect:
      conditions: {Ready: true, Degraded: true}
      replacedPods: 1 # the one that crashed
      failovers: 0
  - heal: slowSync
  - wait: settled
  - expect: {image: 9.1.0, failovers: 2, lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.0.3
  version: 9.0.3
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
  shards: 2
  replicasPerShard: 1
