description: A replica wins a vote and is cut off before anyone hears of that. The old primary comes back, and must keep its writes when the replica does.
seed: 627060591
data: {keys: 2000}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - {rejectPeers: primary of shard 1, for: 883ms}
  - killClients: primary of shard 1
  - {rejectOperator: primary of shard 1, for: 883ms}
  - wait: {action: Promote, within: 10s}
  - wait: 2ms
  - {rejectPeers: primary of shard 1, for: 3s}
  - {rejectOperator: primary of shard 1, for: 3s}
  - wait: 5s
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
spec: {configRef: standard, shards: 4, replicasPerShard: 3}
