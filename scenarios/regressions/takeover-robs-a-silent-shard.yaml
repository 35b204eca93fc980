description: A replica is cut off while slots leave its shard, and then every primary hangs. It does not take over with slots that have moved on.
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - {partition: {members: replica}, for: 45s}
  - wait: 10s
  - patch: {spec: {shards: 2}}
  - wait: {action: MoveSlots}
  - wait: 2s
  - mark: moved
  - {hang: primaries, for: 20s}
  - wait: 15s
  - expect: {slotsMoved: 0}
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
spec: {configRef: standard, replicasPerShard: 1, shards: 1}
