description: A primary crashes in the middle of a roll. Its shard is repaired first, and the roll goes on.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: upgrade
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: {rule: roll, reason: "shard 1: a successor"}
  - crash: primary of shard 2
  - wait: {until: {failovers: 2}, within: 5s} # shard 0 had the first; an election would take longer
  - wait: settled
  - expect:
      image: 9.1.0
      replicasPerShard: 1
      dataLoss: false
      lostWrites: {max: 1} # a write that had not reached the replica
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
  shards: 3
  replicasPerShard: 1
