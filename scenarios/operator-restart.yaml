# yaml-language-server: $schema=scenario.schema.json
description: The operator restarts while a cluster forms and while it heals, and is away when a primary dies.
zones: [zone-a, zone-b, zone-c]
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: {action: AddMembers}
  - restartOperator: now
  - wait: {action: AssignSlots}
  - restartOperator: now
  - wait: settled
  - expect: {members: 6, replacedPods: 0}
  - operatorDown: true
  - crash: primary of shard 2
  # With three shards, Valkey fails over by itself.
  - wait: {until: {failovers: 1}, within: 20s}
  - heal: operatorDown
  - wait: {action: AddMembers}
  - restartOperator: now
  - wait: settled
  - expect:
      members: 6
      replicasPerShard: 1
      failovers: 1
      replacedPods: 1
      dataLoss: false
      lostWrites: {max: 5}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey-9-1}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey-9-1
  resources: {cpu: 500m, memory: 256Mi}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 1
  placement: {zoneSpread: required}
