description: A primary dies while its only replica has been cut off for a while. Status records the loss.
traffic: {writesPerSecond: 200}
steps:
  - wait: settled
  - partition: {members: replica of shard 1}
    for: 28s
  - wait: 27s
  - crash: primary of shard 1
  - wait: settled
  - expect: {dataLoss: true, events: [{reason: DataLoss, message: of writes behind, count: 1}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
