description: A mesh injects a container into every pod. Only the valkey container decides whether a member lives.
before:
  - sidecar: true
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - crash: primary of shard 0 # the proxy runs on, and so does the pod
  - wait: {until: {failovers: 1}, within: 3s}
  - wait: settled
  - expect: {members: 4, replicasPerShard: 1, dataLoss: false}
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
  shards: 2
  replicasPerShard: 1
