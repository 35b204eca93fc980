description: An autoscaler replaces every Node. Members move to the new ones before the old ones go.
zones: [{name: zone-a, nodes: 1}, {name: zone-b, nodes: 1}, {name: zone-c, nodes: 1}]
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: new pool
  - addNodes: {name: zone-a, nodes: 1}
  - addNodes: {name: zone-b, nodes: 1}
  - addNodes: {name: zone-c, nodes: 1}
  - taint: {nodes: [zone-a-1, zone-b-1, zone-c-1], key: karpenter.sh/disrupted}
  - wait: {until: {empty: [zone-a-1, zone-b-1, zone-c-1]}, within: 2m}
  - removeNodes: [zone-a-1, zone-b-1, zone-c-1]
  - wait: settled
  - expect: {replacedPods: 6, failovers: 3, zonesPerShard: 2, lostWrites: 0, stallAtMost: 500ms}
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
