description: A paused cluster holds scaling and rolling, but still heals and leaves a cordoned Node.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - patch: {spec: {paused: true, shards: 3}}
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: 30s
  - expect:
      conditions:
        Progressing: {message: paused}
      members: 4
      replacedPods: 0
  - crash: replica of shard 1
  - wait: {until: {replicasPerShard: 1}, within: 30s}
  - cordon: zone-a
  - wait: 1s
  - expect: {members: 5} # one successor at a time
  - wait: {until: {empty: zone-a}, within: 1m}
  - expect: {shards: 2, image: 9.0.3}
  - patch: {spec: {paused: false}}
  - wait: settled
  - expect: {shards: 3, image: 9.1.0, lostWrites: 0}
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
  shards: 2
  replicasPerShard: 1
