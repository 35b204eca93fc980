description: An injected container ends, so its pod stays unready. The member is handed over and replaced.
before:
  - sidecar: true
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - sidecarDies: [replica of shard 0, primary of shard 1]
  - wait: {until: {replacedPods: 2}, within: 1m}
  - wait: settled
  - expect: {failovers: 1, lostWrites: 0, actions: {Promote: 0}}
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
