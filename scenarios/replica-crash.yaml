description: A replica crashes. Status shows it at once, a new one takes its place, and clients notice nothing.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: crash
  - slowPull: 20s
  - crash: replica of shard 2
  - wait:
      until:
        conditions:
          Ready: true
          Degraded: {status: true, message: shard 2}
      within: 2s
  - wait: settled
  - expect: {conditions: {Degraded: false}, failovers: 0, lostWrites: 0, stallAtMost: 100ms}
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
