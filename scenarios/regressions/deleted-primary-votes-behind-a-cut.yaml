description: Most primaries are cut off with a replica of another shard, and the pod of one is deleted by force. Its server runs on and votes, so the replica must go before any takeover.
zones: [{name: zone-a, nodes: 6}, {name: zone-b, nodes: 6}, {name: zone-c, nodes: 6}]
data: {keys: 1000}
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - nodeIsolated: [primary of shard 0, shard 1, primary of shard 2, replica of shard 4]
  - wait: 100ms
  - delete: {kind: Pod, of: primary of shard 1, force: true}
  - wait: 105s
  - heal: nodeIsolated
  - wait: settled
  - expect: {lostWrites: 0}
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
spec: {configRef: standard, shards: 5, replicasPerShard: 1}
