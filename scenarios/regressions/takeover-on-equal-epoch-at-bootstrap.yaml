description: In a cluster that is still forming, a replica misses its primary's new epoch and then takes over on that very one.
data: {keys: 300}
steps:
  - wait: {until: {replicasPerShard: 2}}
  - expect: {state: Creating}
  - partition: replica of shard 0
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/now}}}
  - wait: {until: {failovers: 1}}
  - wait: 1s
  - crash: [primary of shard 0, replica of shard 0]
  - wait: {action: Promote}
  - heal: partition
  - wait: {settled: true, within: 2m}
  - expect: {members: 6}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 2, replicasPerShard: 2}
