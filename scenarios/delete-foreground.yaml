description: A cluster is deleted in the foreground in the middle of a roll. Nothing is left, and nothing is made again.
steps:
  - wait: settled
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: {rule: roll, action: AddMembers}
  - mark: deletion
  - delete: {propagation: Foreground}
  - wait: {until: {gone: true}, within: 1m}
  - expect: {actions: {AddMembers: 0, StartPods: 0}}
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
  shards: 3
  replicasPerShard: 1
