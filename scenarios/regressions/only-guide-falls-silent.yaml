description: The only member of an exposed cluster is cut off, and returns. The free ports lead to it again at once.
seed: 216063582
zones:
  - {name: zone-a, nodes: 1}
  - {name: zone-b, nodes: 1}
  - {name: zone-c, nodes: 1}
data: {keys: 2000}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 8s}, type: ClusterIP}}}}
  - patch: {kind: ValkeyConfig, name: red, spec: {resources: {cpu: 200m, memory: 128Mi}}}
  - patch: {spec: {acl: [{passwordHashes: [abababababababababababababababababababababababababababababababab], permissions: [{keys: [{pattern: '*'}], roleRef: missing}], username: user}]}}
  - wait: 1m0s
  - {nodeIsolated: [replica of shard 0, primary of shard 0], for: 1m43.788s}
  - wait: 26.245s
  - patch: {spec: {acl: null}}
  - wait: 10s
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
