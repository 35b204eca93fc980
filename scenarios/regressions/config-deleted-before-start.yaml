description: A member's ConfigMap is deleted before its pod has started. It is put back, so that the pod can start.
data: {keys: 300}
steps:
  - wait: settled
  - mark: fault
  - crash: replica
  - wait: {action: AddMembers}
  - delete: {kind: ConfigMap, of: newest member}
  - wait: {settled: true, within: 30s}
  - expect: {members: 2, actions: {AddMembers: 1}}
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
