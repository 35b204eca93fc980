description: Three shards become five under traffic, and only the slots that must move do.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: scale out
  - patch: {spec: {shards: 5}}
  - wait: settled
  - expect:
      shards: 5
      replicasPerShard: 1
      slotsMoved: {min: 6552, max: 6554} # two fifths of 16384
      failovers: 0
      replacedPods: 0
      lostWrites: 0
      stallAtMost: 500ms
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
