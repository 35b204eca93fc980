description: A cut-off majority elects a replica, which is given up. Others that were cut off come back later, and bring its claim with them. That must not beat the primary that has served since.
seed: 51571842
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
  - {name: zone-c, nodes: 2}
  - {name: zone-d, nodes: 2}
before:
  - certificate: {secret: red-tls, issuer: ca, trust: [ca], names: [red.default.svc.cluster.local, '*.red.default.svc.cluster.local', red-ports.default.svc.cluster.local, red.default.svc.example.internal, '*.red.default.svc.example.internal', red-ports.default.svc.example.internal, red.example.com, red.example.org]}
data: {keys: 300}
steps:
  - wait: settled
  - {nodeIsolated: [replica of shard 3, primary of shard 0, primary of shard 1, primary of shard 2], cluster: green, for: 42.7s}
  - {wait: 7.848s, cluster: green}
  - {nodeIsolated: [replica of shard 3, primary of shard 0, primary of shard 1, primary of shard 2], cluster: green, for: 1m56.104s}
  - wait: 69s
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
spec: {configRef: red, replicasPerShard: 0, shards: 1, tls: {secretRef: red-tls}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: green}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: green}
spec: {configRef: green, replicasPerShard: 1, shards: 4}
