description: The system passwords rotate across an operator restart, with no pod replaced and no full sync.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: rotation
  - patch: {metadata: {annotations: {valkey.gomomento.com/rotate-credentials: spring}}}
  - wait: {action: LoadACL}
  - restartOperator: now
  - wait: settled
  - expect:
      objects: [{has: {status: {rotateCredentials: {request: spring, phase: Done}}}}]
      actions: {StartRotation: 1, FinishRotation: 1}
      replacedPods: 0
      fullSyncs: 0
  # A wrong replication password would show only now, when links are made anew.
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/check}}}
  - wait: settled
  - expect: {failovers: 1, replicasPerShard: 1, fullSyncs: 0, lostWrites: 0}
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
  shards: 3
  replicasPerShard: 1
