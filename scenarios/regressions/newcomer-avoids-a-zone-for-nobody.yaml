description: A new shard's replica waits for a second zone, and its sibling is withdrawn from the first. The next one must not land beside it.
seed: 5
zones: [{name: zone-a, nodes: 1}, {name: zone-b, nodes: 1}]
data: {keys: 300}
steps:
  - wait: settled
  - {cordon: zone-a, for: 12s}
  - wait: 2s
  - patch: {spec: {shards: 2}}
  - wait: 300ms
  - {cordon: zone-b, for: 20s}
  - wait: 20s
  - wait: settled
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 1, placement: {zoneSpread: required}}
