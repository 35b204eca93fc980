description: A zone is cordoned while a roll has a successor in the other. That successor must not stand in for the cordoned member while a third zone works.
data: {keys: 300}
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {cpu: 200m}}}
  - wait: {action: AddMembers}
  - cordon: zone-a
  - wait: settled
  - expect: {empty: zone-a, zonesPerShard: 2}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
