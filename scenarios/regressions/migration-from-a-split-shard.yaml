description: A replica is cut off, and for all that the operator knows has been elected out of sight. Slots that moved out of its shard meanwhile could go back to it.
traffic: {writesPerSecond: 40}
data: {keys: 300}
steps:
  - wait: settled
  - mark: fault
  - nodeIsolated: replica of shard 0
  - wait: 15s
  - patch: {spec: {shards: 2}}
  - wait: 15s
  - expect: {slotsMoved: 0}
  - heal: nodeIsolated
  - wait: settled
  - expect: {shards: 2, lostWrites: 0}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
