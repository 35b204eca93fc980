description: One shard has no primary and a roll waits for it. Another shard is repaired all the same.
data: {keys: 10000}
steps:
  - wait: settled
  - hang: shard 0
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: 30s
  - crash: primary of shard 2
  - wait: {rule: restore-replicas, reason: shard 2, within: 10s}
  - wait: 10s
  - expect:
      conditions:
        Ready: {status: false, message: shard 0 has no working primary}
      objects: [{kind: ValkeyNode, of: replica of shard 2, has: {spec: {lifecycle: Active}}}]
      failovers: 1
      image: 9.0.3
  - heal: hang
  - wait: settled
  - expect: {image: 9.1.0, dataLoss: false, lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.0.3
  version: 9.0.3
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
  abandonShardAfter: never
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 1
