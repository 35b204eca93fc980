description: A cluster loses its status while the operator is down, as in a restore. It is recognized, and not formed again.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: restore
  - operatorDown: true
    for: 10s
  - wipeStatus: true
  - wait: settled
  - expect:
      state: Active
      actions: {AssignSlots: 0, AddMembers: 0}
      replacedPods: 0
      fullSyncs: 0
      lostWrites: 0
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
