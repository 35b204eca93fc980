description: Every copy of a shard stops answering, and returns within abandonShardAfter. Nothing is lost.
data: {keys: 10000}
steps:
  - wait: settled
  - hang: shard 1
    for: 4m
  - wait: 3m
  - expect:
      conditions:
        Ready: {status: false, message: shard 1}
        Progressing: {message: abandonShardAfter}
  - wait: settled
  - expect: {slotsServed: 16384, replicasPerShard: 1, dataLoss: false, lostWrites: 0}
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
  abandonShardAfter: 5m
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 1
