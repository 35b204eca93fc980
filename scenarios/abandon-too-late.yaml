description: Every copy of a shard stops answering for longer than abandonShardAfter. Its slots start empty, and the late return does no harm.
data: {keys: 9000}
steps:
  - wait: settled
  - hang: shard 1
  - wait: 1m
  - expect: {dataLoss: false}
  - wait: {until: {slotsServed: 16384, dataLoss: true}, within: 1m}
  - expect:
      events: [{type: Warning, reason: DataLoss, message: 5462-10922}]
  - heal: hang
  - wait: settled
  - expect: {shards: 3, members: 6, lostWrites: {min: 2900, max: 3100}} # one shard of three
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
  abandonShardAfter: 1m
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 1
