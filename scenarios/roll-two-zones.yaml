description: With only two zones, each successor goes to the zone of the member that it replaces.
zones: [zone-a, zone-b]
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - expect: {zonesPerShard: 2}
  - mark: upgrade
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  # An invariant checks at every instant that no shard is in fewer zones than before.
  - wait: settled
  - expect: {image: 9.1.0, zonesPerShard: 2, primariesPerZone: 2, failovers: 4, lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.0.3
  version: 9.0.3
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
  shards: 4
  replicasPerShard: 1
  placement: {zoneSpread: required}
