description: Exposure is turned off while the operator reaches no member. The Service must stay until they have been told.
seed: 51519971
zones:
  - {name: zone-a, nodes: 1}
data: {keys: 300}
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 1s}, type: ClusterIP}}}}
  - wait: 16.061s
  - patch: {spec: {networking: {expose: null}}}
  - {operatorPartition: zone-a, for: 32.31s}
  - wait: 1m0s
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
