description: A zone has no room. The operator says that it is still trying to spread for as long as it is, so once it has settled it tries no more.
before:
  - noCapacity: zone-a
data: {keys: 300}
steps:
  - wait: {settled: true, within: 30m}
  - mark: settled
  - wait: 15m
  - expect: {zonesPerShard: 2, actions: {AddMembers: 0}}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 2}
