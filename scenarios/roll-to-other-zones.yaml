description: A change of placement.zones moves a cluster out of a zone. Reordering the list changes nothing.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: reorder
  - patch: {spec: {placement: {zones: [zone-b, zone-a]}}}
  - wait: settled
  - expect: {replacedPods: 0}
  - patch: {spec: {placement: {zones: [zone-b, zone-c]}}}
  - wait: settled
  - expect: {empty: zone-a, zonesPerShard: 2, failovers: 2, lostWrites: 0}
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
  placement: {zones: [zone-a, zone-b], zoneSpread: required}
