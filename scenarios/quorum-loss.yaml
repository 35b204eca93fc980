# yaml-language-server: $schema=scenario.schema.json
description: Two of three primaries are killed, so no election can be won. The operator has their replicas take over.
zones: [zone-a, zone-b, zone-c]
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - wait: 1s
  - crash: [primary of shard 0, primary of shard 1]
  - wait: settled
  - expect:
      members: 6
      replicasPerShard: 1
      failovers: 2
      replacedPods: 2
      dataLoss: false
      lostWrites: {max: 10}
      stallAtMost: 5s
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
