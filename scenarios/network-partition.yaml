# yaml-language-server: $schema=scenario.schema.json
description: A primary is cut off from the others, then the operator from everyone. Valkey settles the first, and the second changes nothing.
zones: [zone-a, zone-b, zone-c]
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - wait: 1s
  - partition: primary of shard 0
  - wait: {until: {failovers: 1}, within: 20s}
  - heal: partition
  - wait: settled
  - expect:
      replicasPerShard: 1
      failovers: 1
      replacedPods: 0
      dataLoss: false
      # What the cut-off primary acknowledged before it gave up.
      lostWrites: {max: 400}
  - mark: the operator is cut off
  - operatorPartition: all
  - wait: 45s
  - heal: operatorPartition
  - wait: settled
  - expect: {failovers: 0, replacedPods: 0, lostWrites: 0}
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
