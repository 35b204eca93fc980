description: I/O threads break migrations under pipelined writes, so primaries run one thread while slots move.
data: {keys: 10000}
traffic: {writesPerSecond: 2000, pipelined: true}
steps:
  - wait: settled
  - mark: scale out
  - patch: {spec: {shards: 3}}
  - wait: {settled: true, within: 1m}
  - expect:
      shards: 3
      events: [{reason: Tune, message: io-threads, count: {min: 2}}] # down, and up again
      replacedPods: 0
      lostWrites: 0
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
  valkey: {io-threads: "2"}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
