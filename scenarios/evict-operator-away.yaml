description: With two shards Valkey cannot elect a primary. The slots of an evicted one wait for the operator, with their data.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - operatorDown: true
  - evict: primary of shard 1
  - wait: 1m
  - expect: {slotsServed: {max: 8192}, failovers: 0}
  - heal: operatorDown
  - wait: {until: {slotsServed: 16384}, within: 10s}
  - wait: settled
  - expect: {failovers: 1, replicasPerShard: 1, dataLoss: false, lostWrites: 0}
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
  shards: 2
  replicasPerShard: 1
