description: A successor that takes minutes to sync is neither killed nor trusted early, and nor is the next when it dies.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: upgrade
  - slowSync: 3m
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: 2m
  - expect: {members: 3, replacedPods: 0, failovers: 0}
  - crash: syncing member
  - wait: 2m
  - expect: {members: 3, replacedPods: 1, failovers: 0}
  - wait: settled
  - expect: {image: 9.1.0, replacedPods: 3, failovers: 1, lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.0.3
  version: 9.0.3
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 1
  replicasPerShard: 1
