description: A crash loses what the best replica had not yet received. A planned failover under the same lag loses nothing.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - replicationLag: {members: all, by: 300ms}
  - wait: 2s
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/drill}}}
  - wait: settled
  - expect: {failovers: 1, lostWrites: 0}
  - crash: primary of shard 0
  - wait: settled
  - expect: {failovers: 2, dataLoss: false, lostWrites: {min: 1, max: 31}} # 300 ms of writes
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
  shards: 1
  replicasPerShard: 1
