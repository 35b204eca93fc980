description: A shard whose slots came from several others loses every copy. The loss is reported, and every range is served again.
data: {keys: 10000}
steps:
  - wait: settled
  - patch: {spec: {shards: 4}}
  - wait: settled
  - crash: shard 3
  - wait: {settled: true, within: 1m}
  - expect:
      events: [{type: Warning, reason: DataLoss, count: 1}]
      dataLoss: true
      shards: 4
      slotsServed: 16384
      lostWrites: {min: 2400, max: 2600} # one shard of four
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
