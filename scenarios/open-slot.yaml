description: Someone left a slot half moved by hand. Scaling waits, and status names the slot.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - openSlot: primary of shard 0
  - patch: {spec: {shards: 4}}
  - wait: 1m
  - expect:
      conditions:
        Progressing: {reason: Blocked, message: slot 0 on}
      slotsMoved: 0
  - heal: openSlot # as CLUSTER SETSLOT 0 STABLE would
  - wait: settled
  - expect: {shards: 4, lostWrites: 0}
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
