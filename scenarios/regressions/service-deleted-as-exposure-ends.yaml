description: The Service with the ports is deleted, and exposure turned off, while the operator cannot reach a member. That member must be told once it answers again.
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - {operatorPartition: primary of shard 0, for: 1m}
  - delete: {kind: Service, name: demo-ports}
  - patch: {spec: {networking: {expose: null}}}
  - wait: 59s
  - wait: {action: Tune, within: 20s}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 0, networking: {expose: {type: ClusterIP}}}
