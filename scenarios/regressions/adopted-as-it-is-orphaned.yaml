description: A cluster is deleted without its members in the middle of a pass. The pass must not give it back the objects that have just been orphaned.
seed: 51561565
zones:
  - {name: zone-a, nodes: 3}
  - {name: zone-b, nodes: 3}
  - {name: zone-c, nodes: 3}
data: {keys: 2000}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 1s}, type: ClusterIP}}}}
  - wait: 7.674s
  - {operatorDown: true, for: 1.046s}
  - wait: 204ms
  - patch: {spec: {shards: 2}}
  - wait: 59ms
  - patch: {spec: {replicasPerShard: 3}}
  - wait: 480ms
  - {noCapacity: zone-a, for: 1m31.835s}
  - wait: 12.701s
  - saveObjects: true
  - delete: {propagation: Orphan}
  - wait: {until: {objects: [{absent: true}]}}
  - restoreObjects: true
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
spec: {configRef: red, replicasPerShard: 2, shards: 3}
