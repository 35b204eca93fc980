description: Slots move while the replicas are cut off, and then a whole shard and a primary fall silent. The slots that nobody knows an owner of wait for that shard.
data: {keys: 300}
steps:
  - wait: settled
  - {partition: {members: primaries}, for: 2m}
  - patch: {spec: {shards: 2}}
  - wait: {action: Retire}
  - wait: 10s
  - {nodeIsolated: [shard 0, primary of shard 1], for: 25s}
  - wait: 24s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 1, shards: 3}
