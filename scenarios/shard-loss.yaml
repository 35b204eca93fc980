# yaml-language-server: $schema=scenario.schema.json
description: Every copy of one shard is killed. Its slots start empty, the loss is reported, and the other shards keep their data.
zones: [zone-a, zone-b, zone-c]
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - wait: 1s
  - crash: shard 1
  - wait: settled
  - expect:
      state: Active
      slotsServed: 16384
      replicasPerShard: 1
      replacedPods: 2
      dataLoss: true
      events: [{type: Warning, reason: RestartSlots}]
      # A third of what had been written.
      lostWrites: {min: 300, max: 700}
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
