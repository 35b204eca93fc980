description: An image that cannot be pulled stalls the roll and harms nothing. Undoing the edit withdraws the successor.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: mistyped tag
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: nine-one}}
  - wait: 2m
  - expect:
      conditions:
        Ready: true
        Degraded: false
        Progressing: {reason: Blocked, message: nine-one}
      pendingMembers: 1
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0}}
  - wait: {settled: true, within: 10s}
  - expect: {members: 6, replacedPods: 0, failovers: 0, lostWrites: 0}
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
