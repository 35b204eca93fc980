description: A cluster shrinks to one shard and grows again.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {spec: {shards: 1}}
  - wait: settled
  - expect: {shards: 1, members: 2, slotsServed: 16384}
  - patch: {spec: {shards: 2}}
  - wait: settled
  - expect: {shards: 2, members: 4, failovers: 0, lostWrites: 0, stallAtMost: 500ms}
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
