description: Two replicas take over together, and one is cut off a moment later and voted out. It must not come back with the epoch of its successor.
zones:
  - {name: zone-a, nodes: 4}
  - {name: zone-b, nodes: 4}
  - {name: zone-c, nodes: 4}
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - crash: [primary of shard 1, primary of shard 2]
  - wait: {action: Promote}
  - wait: 50ms
  - {nodeIsolated: primary of shard 2, for: 4s}
  - wait: 10s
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
spec: {configRef: standard, shards: 3, replicasPerShard: 2}
