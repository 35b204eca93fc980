description: Replicas crowd into the zone that is left. When the other returns they spread out again, with no failover.
zones: [zone-a, zone-b]
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - nodeDown: zone-b
  - wait: settled
  - expect:
      conditions: {Ready: true, Degraded: false, ZoneResilient: false}
      zonesPerShard: 1
  - mark: the zone returns
  - heal: nodeDown
  - wait: {until: {zonesPerShard: 2}, within: 2m}
  - wait: settled
  - expect: {replacedPods: 3, failovers: 0, lostWrites: 0}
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
