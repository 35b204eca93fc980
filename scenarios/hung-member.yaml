description: A member that accepts connections and never answers holds up neither its own cluster nor another.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - cluster: stuck
    hang: replica of shard 0
  - wait: 1s
  - cluster: other
    crash: primary of shard 0
  - cluster: other
    wait: {until: {failovers: 1}, within: 2s}
  - cluster: stuck
    crash: primary of shard 1
  - cluster: stuck
    wait: {until: {failovers: 1}, within: 5s}
  - wait: {settled: true, within: 3m}
  - cluster: stuck
    expect: {replicasPerShard: 1, dataLoss: false}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.1.0
  version: 9.1.0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: stuck}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: other}
spec:
  configRef: standard
  shards: 1
  replicasPerShard: 1
