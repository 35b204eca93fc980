description: Older servers cannot sync from a newer major version. The rollback stalls with the data whole, and says why.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 10.0.0, version: 10.0.0}}
  - wait: settled
  - mark: roll back
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: 5m
  - expect:
      conditions:
        Ready: true
        Degraded: false
        Progressing: {reason: Blocked, message: newer snapshot format}
      failovers: 0
      lostWrites: 0
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 10.0.0, version: 10.0.0}}
  - wait: settled
  - expect: {image: 10.0.0, members: 2, failovers: 0, lostWrites: 0}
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
metadata: {name: demo}
spec:
  configRef: standard
  shards: 1
  replicasPerShard: 1
