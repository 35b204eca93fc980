description: A newcomer has just synced from a primary when that learns that it was voted out. The former primary is the better copy.
seed: 216045442
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
  - {name: zone-c, nodes: 2}
before:
  - certificate: {secret: red-tls, issuer: ca, trust: [ca], names: [red.default.svc.cluster.local, '*.red.default.svc.cluster.local', red-ports.default.svc.cluster.local, red.default.svc.example.internal, '*.red.default.svc.example.internal', red-ports.default.svc.example.internal, red.example.com, red.example.org]}
data: {keys: 300}
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: red, spec: {acl: [{passwordHashes: [abababababababababababababababababababababababababababababababab], permissions: [{keys: [{pattern: '*'}], roleRef: app}], username: platform}], policy: {allowLoadBalancer: true}}}
  - wait: 10s
  - wait: 10s
  - {nodeIsolated: [replica of shard 1, primary of shard 0, primary of shard 1], for: 1m33.129s}
  - wait: 1.087s
  - {kubeletDown: primary of shard 0, for: 2m10.617s}
  - wait: 1m0s
  - patch: {spec: {shards: 3}}
  - wait: {settled: true, within: 1m0s}
  - {nodeIsolated: [replica of shard 1, primary of shard 0, primary of shard 1], for: 26.919s}
  - wait: 19.2s
  - patch: {spec: {replicasPerShard: 2, shards: 3}}
  - wait: 2.771s
  - {stranger: newest member, for: 1m}
  - wait: 3s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: app}
spec: {categories: [{access: allow, name: read}, {access: allow, name: write}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: base}
spec: {abandonShardAfter: 45s, imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 1, shards: 2, tls: {secretRef: red-tls}}
