description: The members of a drained shard do not wander into other shards, even if a config would allow it.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - expect:
      objects:
        - kind: ValkeyNode
          of: all
          has: {spec: {valkeySettings: {cluster-allow-replica-migration: "no"}}}
  - mark: scale in
  - patch: {spec: {shards: 2}}
  - wait: settled
  # A member that changed shards would have needed a full sync.
  - expect: {shards: 2, replicasPerShard: 2, replacedPods: 3, fullSyncs: 0, lostWrites: 0}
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
  valkey: {cluster-allow-replica-migration: "yes"}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 2
