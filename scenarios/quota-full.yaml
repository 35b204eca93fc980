description: A full ResourceQuota holds up a roll and shows in status. One spare pod is enough to finish it.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: upgrade
  - quota: 4
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: 30s
  - expect:
      conditions:
        Degraded: false
        Progressing: {reason: Blocked, message: exceeded quota}
      replacedPods: 0
  - heal: quota
  - quota: 5
  - wait: {settled: true, within: 3m}
  - expect: {image: 9.1.0, failovers: 2, lostWrites: 0}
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
  shards: 2
  replicasPerShard: 1
