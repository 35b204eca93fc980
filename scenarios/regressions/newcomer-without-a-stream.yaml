description: A newcomer has just synced from a primary when that learns that it was voted out. The former primary is the better copy.
data: {keys: 300}
zones:
  - {name: zone-a, nodes: 4}
  - {name: zone-b, nodes: 4}
  - {name: zone-c, nodes: 4}
steps:
  - wait: settled
  - {nodeIsolated: [shard 0, shard 1, replica of shard 2], for: 1m}
  - wait: {action: Attach}
  - wait: 1s
  - crash: primary of shard 2
  - heal: nodeIsolated
  - wait: settled
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 1, shards: 3}
