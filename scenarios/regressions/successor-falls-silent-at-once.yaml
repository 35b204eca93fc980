description: A replica takes over and is cut off before any pass has seen it lead. The old primary returns, and is not handed over.
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - {nodeIsolated: primary, for: 40s}
  - wait: {action: Promote, reason: by takeover}
  - {nodeIsolated: primary, for: 45s}
  - wait: 44s
  - expect: {actions: {HandOver: 0}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 1, shards: 1}
