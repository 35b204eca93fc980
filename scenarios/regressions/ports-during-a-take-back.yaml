description: An exposed cluster is deleted without its members, and applied again. Their ports must go on leading to them while they are taken back.
seed: 129302285
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
  - {name: zone-c, nodes: 2}
data: {keys: 2000}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 1s}, type: ClusterIP}}}}
  - wait: 2.987s
  - {starveOperator: 327ms, for: 1m20.503s}
  - saveObjects: true
  - delete: {propagation: Orphan}
  - wait: {until: {objects: [{absent: true}]}}
  - restoreObjects: true
  - wait: {settled: true, within: 1m0s}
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
