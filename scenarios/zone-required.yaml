description: With required spread, a replica stays Pending rather than join its primary in the only zone that is left.
zones: [zone-a, zone-b]
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - nodeDown: zone-b
  - wait: 3m
  - expect:
      conditions: {Ready: true, Degraded: true, Progressing: {reason: Blocked}}
      pendingMembers: 3
  - addNodes: zone-c
  - wait: {settled: true, within: 2m}
  - expect: {zonesPerShard: 2, dataLoss: false}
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
  placement: {zoneSpread: required}
