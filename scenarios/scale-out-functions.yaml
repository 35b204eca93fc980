description: A new shard gets the cluster's function libraries before it gets slots.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - loadFunction: ratelimit
  - patch: {spec: {shards: 3}}
  - wait: {until: {shards: 3}}
  - expect: {functions: [ratelimit]}
  # Its replica has them too.
  - wait: settled
  - crash: primary of shard 2
  - wait: settled
  - expect: {functions: [ratelimit], failovers: 1}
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
