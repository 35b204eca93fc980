description: kubectl drain finishes and loses nothing, with replicas and without.
zones: [{name: zone-a, nodes: 1}, zone-b, zone-c]
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: drain
  - drain: zone-a-1
  - wait: {settled: true, within: 1m}
  - cluster: replicated
    expect: {empty: zone-a-1, replacedPods: 2, failovers: 1, lostWrites: 0, stallAtMost: 500ms}
  # Here the budget refuses the eviction until a successor has synced.
  - cluster: unreplicated
    expect: {empty: zone-a-1, replacedPods: 1, failovers: 1, lostWrites: 0, stallAtMost: 500ms}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.1.0
  version: 9.1.0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: replicated}
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 1
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: unreplicated}
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 0
