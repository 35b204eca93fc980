# yaml-language-server: $schema=scenario.schema.json
description: A primary is killed. Its replica is promoted without waiting for Valkey's time-out.
zones: [zone-a, zone-b, zone-c]
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - wait: 1s
  - crash: primary of shard 1
  - wait: settled
  - expect:
      members: 6
      replicasPerShard: 1
      zonesPerShard: 2
      failovers: 1
      replacedPods: 1
      dataLoss: false
      lostWrites: {max: 5}
      # Left to itself, Valkey takes over 6 s.
      stallAtMost: 4s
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
