description: A Node falls silent while its servers run on. They are handed over, replaced and shut down.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - kubeletDown: zone-a
  - wait: {until: {empty: zone-a, members: 6}, within: 2m}
  - wait: settled
  - expect: {lostWrites: 0, actions: {Promote: 0}}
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
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
