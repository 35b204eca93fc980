description: An edit of a base config rolls the clusters that inherit it, and leaves alone one that overrides it.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: upgrade
  - patch: {kind: ValkeyConfig, name: standard, spec: {imageRef: valkey-next}}
  - wait: settled
  - cluster: sessions
    expect: {image: 9.1.0, failovers: 1, lostWrites: 0}
  - cluster: pages
    expect: {image: 9.1.0, failovers: 1, lostWrites: 0}
  - cluster: billing
    expect: {image: 9.0.3, replacedPods: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey-next}
spec:
  repository: valkey/valkey
  tag: 9.1.0
  version: 9.1.0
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
kind: ValkeyConfig
metadata: {name: cache}
spec:
  baseRef: standard
  valkey: {maxmemory-policy: allkeys-lru}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: pinned}
spec:
  baseRef: standard
  imageRef: valkey
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: sessions}
spec:
  configRef: standard
  shards: 1
  replicasPerShard: 1
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: pages}
spec:
  configRef: cache
  shards: 1
  replicasPerShard: 1
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: billing}
spec:
  configRef: pinned
  shards: 1
  replicasPerShard: 1
