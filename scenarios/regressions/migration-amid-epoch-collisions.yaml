description: A source has just taken a new epoch, and another primary has not heard of it. No slot may leave it yet. If two epochs collide as a migration ends, the source wins its slots back.
data: {keys: 300}
steps:
  - wait: settled
  - mark: fault
  - partition: primary of shard 0
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 2/now}}}
  - wait: {until: {failovers: 1}}
  - patch: {spec: {shards: 2}}
  - wait: 3s
  - expect: {slotsMoved: 0}
  - heal: partition
  - wait: settled
  - expect: {shards: 2, dataLoss: false}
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
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
