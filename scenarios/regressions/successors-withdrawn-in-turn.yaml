description: A new shard's primary has to leave its Node, and its replica has yet to sync. Both successors are outdated, and neither must be withdrawn for the other.
seed: 51562705
zones:
  - {name: zone-a, nodes: 1, labels: {pool: cache}}
  - {name: zone-b, nodes: 1, labels: {pool: cache}}
data: {keys: 2000}
steps:
  - wait: settled
  - {taint: {nodes: primary of shard 0, key: karpenter.sh/disrupted}, for: 1m28.232s}
  - patch: {spec: {placement: {zones: [zone-a]}}}
  - wait: 10s
  - wait: 10s
  - wait: 223ms
  - patch: {spec: {shards: 3}}
  - wait: 2.572s
  - addNodes: {name: zone-b, nodes: 1, labels: {pool: cache}, podsPerNode: 500}
  - drain: primary of shard 1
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
spec: {configRef: red, placement: {zoneSpread: required}, replicasPerShard: 1, shards: 2}
