description: A cluster is orphaned and applied again while its only copy is out of reach. The empty newcomer that is taken back must not be given the slots.
data: {keys: 300}
steps:
  - wait: settled
  - deletePod: primary
  - wait: {action: HandOver}
  - wait: 60ms
  - {nodeIsolated: primary, for: 50s}
  - wait: 20s
  - saveObjects: true
  - delete: {propagation: Orphan}
  - wait: {until: {objects: [{absent: true}]}}
  - restoreObjects: true
  - wait: settled
  - expect: {dataLoss: false, lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
