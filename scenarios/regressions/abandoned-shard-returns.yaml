description: A shard's copies return just as they are given up, and the replica is the last to drop their keys. The loss belongs to that fault, and not to the migration of other shards that follows.
data: {keys: 300}
steps:
  - wait: settled
  - hang: shard 0
  - patch: {spec: {shards: 4}}
  - wait: {action: RestartSlots}
  - heal: hang
  - wait: settled
  - expect: {shards: 4, dataLoss: true}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 64Mi}, abandonShardAfter: 20s}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
