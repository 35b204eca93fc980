description: A primary freezes. The operator leaves it to Valkey's election, and forgets nobody in the meantime.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: hang
  - hang: primary of shard 1
  - wait: {until: {failovers: 1}, within: 15s}
  - expect: {actions: {Promote: 0, Remove: 0, Forget: 0}}
  - wait: {settled: true, within: 3m}
  - expect: {members: 6, replicasPerShard: 1, failovers: 1, dataLoss: false}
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
