description: Clients run PFCOUNT on slots that move. The replication user may replay it.
data: {keys: 10000}
steps:
  - wait: settled
  - hyperLogLog: true
  - patch: {spec: {shards: 4}}
  - wait: {settled: true, within: 1m}
  - expect: {shards: 4, actions: {MoveSlots: 1}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
