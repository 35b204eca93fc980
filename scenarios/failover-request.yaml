description: The failover annotation hands a shard to its replica, once for each value.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 1/drill}}}
  - wait: {action: HandOver}
  - restartOperator: now
  - wait: settled
  - expect:
      objects: [{has: {status: {failover: {request: 1/drill, phase: Done}}}}]
      failovers: 1
      lostWrites: 0
      stallAtMost: 500ms
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 7/drill}}}
  - wait: settled
  - expect:
      objects: [{has: {status: {failover: {phase: Refused, message: there is no shard 7}}}}]
      failovers: 1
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
