description: A member of one cluster gets the address of another's dead primary. They stay two clusters.
data: {keys: 10000}
steps:
  - wait: settled
  # The new pod of search is placed only once the primary of orders has died.
  - noCapacity: [zone-a, zone-b, zone-c]
  - cluster: search
    patch: {spec: {replicasPerShard: 1}}
  - cluster: search
    wait: {action: AddMembers}
  - operatorDown: true
    for: 10s
  - reuseIPs: true
  - cluster: orders
    crash: primary of shard 0
  - wait: 2s
  - heal: noCapacity
  # An invariant fails the run if a member ever knows one of the other cluster.
  - wait: settled
  - cluster: orders
    expect: {shards: 2, replicasPerShard: 1, failovers: 1, lostWrites: 0}
  - cluster: search
    expect: {shards: 1, replicasPerShard: 1, lostWrites: 0}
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
  shards: 1
  replicasPerShard: 0
