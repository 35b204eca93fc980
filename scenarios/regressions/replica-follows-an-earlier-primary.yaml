description: A successor dies before its siblings have followed it. The next is pointed at it before it takes over, and so keeps its keys.
seed: 970601395
zones:
  - {name: zone-a, nodes: 3}
  - {name: zone-b, nodes: 3}
  - {name: zone-c, nodes: 3}
data: {keys: 2000}
traffic:
  writesPerSecond: 10
steps:
  - wait: settled
  - apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, metadata: {labels: {tier: prod}, name: amber}, spec: {configRef: base, replicasPerShard: 0, shards: 1}}
  - apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyCluster, metadata: {labels: {tier: prod}, name: ochre}, spec: {configRef: base, replicasPerShard: 0, shards: 1}}
  - crash: primary of shard 0
  - wait: 10s
  - wait: 10s
  - patch: {kind: ValkeyConfig, name: base, spec: {rollout: {maxClusters: null, soak: 30s, waves: [{selector: {matchLabels: {tier: dev}}}, {selector: {matchLabels: {tier: staging}}}]}}}
  - patch: {kind: ValkeyConfig, name: base, spec: {imageRef: new}}
  - wait: 16.451s
  - patch: {kind: ValkeyConfig, name: base, spec: {resources: {cpu: 120m}}}
  - wait: 3.578s
  - {replicationLag: {members: last replica of shard 0, by: 1.315s}, for: 20s}
  - wait: 1.315s
  - crash: primary of shard 0
  - patch: {kind: ValkeyConfig, name: base, spec: {resources: {cpu: 100m}}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: new}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: mistyped}
spec: {repository: valkey/valkey, tag: nine, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: app}
spec: {categories: [{access: allow, name: read}, {access: allow, name: write}]}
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
spec: {configRef: red, replicasPerShard: 1, shards: 1}
