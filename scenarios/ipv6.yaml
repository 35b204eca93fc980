description: A cluster of IPv6-only pods forms, fails over and scales.
ipv6: true
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - crash: primary of shard 1
  - wait: settled
  - expect: {failovers: 1, replicasPerShard: 1, dataLoss: false}
  - mark: scale out
  - patch: {spec: {shards: 4}}
  - wait: settled
  - expect: {shards: 4, lostWrites: 0}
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
