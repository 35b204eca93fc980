description: A cut-off majority elects a replica, which is given up. A whole shard that was cut off with it comes back, and brings its claim along. That must not beat the primary that has served since.
zones: [{name: zone-a, nodes: 4}, {name: zone-b, nodes: 4}, {name: zone-c, nodes: 4}]
data: {keys: 1000}
steps:
  - wait: settled
  - nodeIsolated: [primary of shard 0, primary of shard 1, shard 2, replica of shard 3]
  - wait: {action: Promote}
  - wait: 40s
  - heal: nodeIsolated
  - wait: settled
  - expect: {lostWrites: 0, dataLoss: false}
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
spec: {configRef: standard, shards: 4, replicasPerShard: 1}
