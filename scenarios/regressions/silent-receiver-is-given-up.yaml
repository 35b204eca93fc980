description: A new shard's primary takes its first slots just as it is cut off with their source. It is kept while the source is, though nobody knows it to have any.
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - patch: {spec: {shards: 3}}
  - wait: {action: MoveSlots}
  - {nodeIsolated: [primary of shard 0, newest member], for: 1m}
  - wait: 55s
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
spec: {configRef: standard, replicasPerShard: 0, shards: 2}
