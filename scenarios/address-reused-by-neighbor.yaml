description: Two clusters get each other's old addresses, and stay two clusters.
data: {keys: 10000}
steps:
  - wait: settled
  - reuseIPs: true
  - operatorDown: true
    for: 5s
  - crash: primary of shard 0
    cluster: orders
  - crash: primary of shard 1
    cluster: search
  - patch: {spec: {replicasPerShard: 2}}
    cluster: search
  # An invariant fails the run if a member ever knows one of the other cluster.
  - wait: settled
  - expect: {shards: 2, replicasPerShard: 1, lostWrites: 0}
    cluster: orders
  - expect: {shards: 2, replicasPerShard: 2, lostWrites: 0}
    cluster: search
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
metadata: {name: orders}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: search}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
