description: A cluster is deleted without its members, and applied again with more shards at once. It has the generation of the old one, and the checker must still take in its size.
steps:
  - wait: settled
  - saveObjects: true
  - delete: {propagation: Orphan}
  - wait: {until: {objects: [{absent: true}]}}
  - restoreObjects: true
  - patch: {spec: {shards: 3}}
  - wait: settled
  - expect: {shards: 3, dataLoss: false}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
