description: A primary with no replica crashes, and its keys go with it. The other shards keep theirs.
data: {keys: 9000}
steps:
  - wait: settled
  - crash: primary of shard 0
  - wait: {settled: true, within: 10s}
  - expect:
      events: [{type: Warning, reason: DataLoss, message: 0-5461}]
      dataLoss: true
      slotsServed: 16384
      lostWrites: {min: 2900, max: 3100} # one shard of three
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
  replicasPerShard: 0
