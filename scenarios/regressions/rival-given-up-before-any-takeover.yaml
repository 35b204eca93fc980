description: Two whole shards are cut off with a replica of the third, and elect it. It is given up, so its primary must keep its keys when they all return.
zones: [{name: zone-a, nodes: 4}, {name: zone-b, nodes: 4}, {name: zone-c, nodes: 4}]
data: {keys: 1000}
steps:
  - wait: settled
  - nodeIsolated: [shard 0, shard 1, replica of shard 2]
  - wait: {action: Remove}
  - wait: 70s
  - {slowSync: 3s, for: 10s}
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
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
