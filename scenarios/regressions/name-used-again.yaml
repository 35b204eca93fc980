description: With status lost, a new member gets the name of one that has left another shard. The checker must not take it for the old one.
data: {keys: 300}
steps:
  - wait: settled
  - patch: {spec: {replicasPerShard: 0}}
  - wait: {until: {members: 2}}
  - wait: 5s
  - wipeStatus: true
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {cpu: 200m}}}
  - wait: settled
  - expect: {failovers: 2, slotsMoved: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 2, replicasPerShard: 1}
