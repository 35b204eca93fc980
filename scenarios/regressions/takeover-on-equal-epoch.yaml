description: A replica that has missed a failover takes over on the very epoch of the primary that it replaces, so the others keep the dead one as owner until it is forgotten.
data: {keys: 300}
steps:
  - wait: settled
  - partition: replica of shard 0
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/now}}}
  - wait: {until: {failovers: 1}}
  - wait: 1s
  - crash: [primary of shard 0, replica of shard 0]
  - wait: {action: Promote}
  - heal: partition
  - wait: {settled: true, within: 2m}
  - expect: {members: 6, dataLoss: false}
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
