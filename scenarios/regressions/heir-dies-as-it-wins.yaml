description: A replica wins its shard and dies before the old primary hears of it. That one may have the newest copy, so the operator gives it time to step down before it promotes another.
data: {keys: 300}
steps:
  - wait: settled
  - mark: fault
  - partition: primary of shard 0
  - wait: {until: {failovers: 1}}
  - wait: 1s
  - crash: primary of shard 0
  - wait: 5s
  - expect: {actions: {Promote: 0}}
  - heal: partition
  - wait: settled
  - expect: {dataLoss: false}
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
spec: {configRef: standard, shards: 3, replicasPerShard: 2}
