description: After failovers the newest members are the primaries. Scaling down goes by role, not by age.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/first}}}
  - wait: settled
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 2/second}}}
  - wait: settled
  - expect: {failovers: 2}
  - mark: scale down
  - patch: {spec: {shards: 2, replicasPerShard: 0}}
  - wait: settled
  - expect: {shards: 2, members: 2, failovers: 0, lostWrites: 0}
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
