description: A cluster is deleted while one of its Nodes is dead. No finalizer waits for that Node.
steps:
  - wait: settled
  - nodeDown: primary of shard 0
  - delete: ValkeyCluster/demo
  - wait: {until: {conditions: {Ready: {status: false, reason: Deleting}}}, within: 1s}
  - wait: {until: {gone: true}, within: 1m}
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
