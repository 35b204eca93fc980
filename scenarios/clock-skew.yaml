description: The Nodes' clocks are wrong. A Lease counts as stale only once it has stopped changing.
data: {keys: 10000}
steps:
  - wait: settled
  - clockSkew: -60s
  - operatorPartition: all
    for: 5m
  - wait: 5m
  - wait: settled
  - expect: {replacedPods: 0, dataLoss: false, lostWrites: 0}
  - heal: clockSkew
  - clockSkew: 1h
  - wait: 30s
  - nodeDown: primary of shard 0
  - wait: {until: {failovers: {min: 1}}, within: 30s} # well before the Node is marked not ready
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 2, replicasPerShard: 1}
