description: A deleted pod gives way to a new member of the same shard, and a primary hands over first.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - deletePod: replica of shard 0
  - wait: settled
  - expect: {shards: 2, members: 4, replicasPerShard: 1, failovers: 0}
  - deletePod: primary of shard 1
  - wait: settled
  - expect: {shards: 2, members: 4, replicasPerShard: 1, failovers: 1, lostWrites: 0, stallAtMost: 500ms}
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
