description: A Node loses power and never returns. Its members are replaced long before Kubernetes would evict them.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - nodeDown: primary of shard 0
  - wait: {settled: true, within: 90s}
  - expect:
      members: 6
      replicasPerShard: 1
      failovers: 1
      dataLoss: false
      lostWrites: {max: 1} # a write that had not reached the replica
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
