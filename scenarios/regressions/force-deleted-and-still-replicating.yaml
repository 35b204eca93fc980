description: A primary that the operator cannot reach is force-deleted, and goes on taking writes. While its replicas hear from it, it is handed over and not taken over.
seed: 51519693
zones:
  - {name: zone-a, nodes: 2}
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - delete: {kind: Service}
  - wait: 2.956s
  - killClients: primary of shard 0
  - {operatorPartition: primary of shard 0, for: 35.857s}
  - wait: 11.798s
  - wait: 10s
  - wait: 10s
  - delete: {kind: Pod, of: primary of shard 0, force: true}
  - wait: 1.732s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: base}
spec: {imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 2, shards: 1}
