description: A backup tool restores a cluster's objects, with no data behind them. The copies are cleared away, and a new cluster forms.
steps:
  - wait: settled
  - saveObjects: true
  - delete: ValkeyCluster/demo
  - wait: {until: {gone: true}, within: 1m}
  - restoreObjects: true
  - wait: {settled: true, within: 1m}
  - expect: {members: 4, events: [{reason: ClearAway, type: Warning}]}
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
