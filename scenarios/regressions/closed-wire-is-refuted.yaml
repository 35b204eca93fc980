description: A policy closes the operator's connection to a primary, and much later those of its replica. That does not add up to the end of its process.
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - killClients: primary
  - {rejectOperator: primary, for: 15s}
  - wait: 10s
  - {rejectPeers: primary, for: 4s}
  - wait: settled
  - expect: {failovers: 0}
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
