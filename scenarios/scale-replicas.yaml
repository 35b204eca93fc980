description: Replicas go from none to two, to one, and back to none. No primary moves.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {spec: {replicasPerShard: 2}}
  - wait: settled
  - expect: {replicasPerShard: 2, zonesPerShard: 3, replacedPods: 0}
  - patch: {spec: {replicasPerShard: 1}}
  - wait: settled
  - expect: {replicasPerShard: 1, zonesPerShard: 2}
  - patch: {spec: {replicasPerShard: 0}}
  - wait: settled
  - expect: {members: 3, failovers: 0, slotsMoved: 0, lostWrites: 0}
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
