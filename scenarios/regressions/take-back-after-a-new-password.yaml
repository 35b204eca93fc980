description: The operator's password is overwritten just before the cluster is deleted without its members. They must be taken back all the same.
seed: 129310808
zones:
  - {name: zone-a, nodes: 2}
data: {keys: 2000}
steps:
  - wait: settled
  - patch: {kind: Secret, name: red-operator-auth, data: {operator-password-in-force: null}, stringData: {operator-password: chosen-6d117ac4cfe6b4ac}}
  - saveObjects: true
  - delete: {propagation: Orphan}
  - wait: {until: {objects: [{absent: true}]}}
  - restoreObjects: true
  - wait: settled
  - expect: {dataLoss: false}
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
spec: {configRef: red, replicasPerShard: 0, shards: 1}
