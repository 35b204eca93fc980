description: A successor lands on a Node that the operator's cache has yet to hear of. Its zone must be known before the next successor is aimed.
seed: 51595062
zones:
  - {name: zone-a, nodes: 3, labels: {pool: cache}}
  - {name: zone-b, nodes: 3, labels: {pool: cache}}
  - {name: zone-c, nodes: 3, labels: {pool: cache}}
data: {keys: 2000}
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: red, spec: {pod: {labels: {team: cache}}}}
  - wait: {action: HandOver, within: 20s}
  - wait: {action: any, within: 10s}
  - {staleCache: 12.474s, for: 46.087s}
  - addNodes: {name: zone-a, nodes: 1, labels: {pool: cache}, podsPerNode: 500}
  - drain: primary of shard 0
  - wait: 1m0s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: base}
spec: {imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 1, shards: 6}
