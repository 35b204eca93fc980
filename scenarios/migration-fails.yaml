description: Valkey accepts migrations that then fail. Status gives the cause, and attempts slow down and shrink.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - failMigrations: true
  - patch: {spec: {shards: 3}}
  - wait: 2m
  - expect:
      conditions:
        Ready: true
        Progressing: {reason: Blocked}
      actions: {MoveSlots: {min: 3, max: 10}}
      slotsMoved: 0
  - heal: failMigrations
  - wait: settled
  - expect: {shards: 3, lostWrites: 0}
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
  shards: 2
  replicasPerShard: 1
