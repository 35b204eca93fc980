# yaml-language-server: $schema=scenario.schema.json
description: A zone loses power. Its primary is failed over, and every shard regains its replica in the other two.
zones: [zone-a, zone-b, zone-c]
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - wait: 1s
  - nodeDown: zone-b
  - wait: {settled: true, within: 90s}
  - expect:
      conditions: {Ready: true, Degraded: false}
      empty: zone-b
      replicasPerShard: 1
      zonesPerShard: 2
      failovers: 1
      dataLoss: false
      # Replication is asynchronous, so the writes in flight may go with the zone.
      lostWrites: {max: 5}
      stallAtMost: 12s
  - mark: the zone returns
  - heal: nodeDown
  - wait: settled
  - expect: {failovers: 0, lostWrites: 0}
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
