description: Keys are loaded while a hand-over has paused the primary's writes. No client could have written them, so the fake must not take them.
traffic: {writesPerSecond: 40}
data: {keys: 300}
steps:
  - wait: settled
  - replicationLag: {members: replica, by: 4s}
  - wait: 1s
  - traffic: {writesPerSecond: 0}
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/now}}}
  - wait: {action: HandOver}
  - wait: 500ms
  - mark: paused
  - load: {keys: 1000}
  - expect: {failovers: 0, acknowledgedWrites: 0}
  - wait: settled
  - expect: {failovers: 1, lostWrites: 0}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
