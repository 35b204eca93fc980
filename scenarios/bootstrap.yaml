# yaml-language-server: $schema=scenario.schema.json
description: Three shards with a replica each form across three zones.
zones: [zone-a, zone-b, zone-c]
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - wait: 1s
  - expect:
      state: Active
      conditions: {Ready: true, Degraded: false, ZoneResilient: true}
      shards: 3
      members: 6
      replicasPerShard: 1
      zonesPerShard: 2
      primariesPerZone: 1
      replacedPods: 0
      failovers: 0
      acknowledgedWrites: {min: 1001}
      lostWrites: 0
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
