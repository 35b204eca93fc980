description: Most primaries are cut off together with another shard's replica, and elect it. It is shut out before their slots are taken over, so its return cannot undo what its shard has acknowledged since.
zones: [{name: zone-a, nodes: 4}, {name: zone-b, nodes: 4}, {name: zone-c, nodes: 4}]
data: {keys: 1000}
steps:
  - wait: settled
  - nodeIsolated: [primary of shard 0, primary of shard 1, replica of shard 2]
  - wait: {action: Promote}
  - wait: {until: {conditions: {Ready: true}}}
  - mark: served again
  - traffic: {writesPerSecond: 100}
  - wait: 5s
  - heal: nodeIsolated
  - wait: settled
  - expect: {acknowledgedWrites: {min: 400}, lostWrites: 0, dataLoss: false}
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
