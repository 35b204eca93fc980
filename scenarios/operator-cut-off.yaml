description: The operator cannot reach any member. That is no evidence against them, so it changes nothing.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: cut off
  - operatorPartition: all
  - wait: 5m
  - expect: {message: the operator cannot reach}
  - heal: operatorPartition
  - wait: settled
  - expect: {replacedPods: 0, failovers: 0, dataLoss: false, lostWrites: 0, stallAtMost: 100ms}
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
