description: Every member hangs and is abandoned, so the heir knows no epoch to beat. The old primaries must not win their slots back when they return.
seed: 4216
zones:
  - name: zone-a
    nodes: 2
    labels: {pool: cache}
    podsPerNode: 500
lenient: true
manifests:
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyImage
    metadata: {name: old}
    spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyImage
    metadata: {name: new}
    spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyImage
    metadata: {name: mistyped}
    spec: {repository: valkey/valkey, tag: nine, version: 9.1.0}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyRole
    metadata: {name: app}
    spec: {categories: [{access: allow, name: read}, {access: allow, name: write}]}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyConfig
    metadata: {name: base}
    spec: {imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyConfig
    metadata: {name: red}
    spec: {baseRef: base}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyCluster
    metadata: {name: red}
    spec: {configRef: red, replicasPerShard: 0, shards: 2}
data:
  keys: 300
traffic:
  writesPerSecond: 40
steps:
  - wait: {settled: true, within: 5m0s}
  - addNodes: {name: zone-a, nodes: 1, labels: {pool: cache}, podsPerNode: 500}
  - removeNodes: zone-a-2
  - wait: {action: Retire, within: 10s}
  - wait: {action: Retire, within: 10s}
  - hang: [primary of shard 1, newest member]
    for: 2m11.657s
  - wait: {settled: true, within: 1m0s}
  - patch: {spec: {shards: 3}}
  - wait: {action: Promote, within: 10s}
  - wait: 42ms
  - patch: {spec: {paused: true}}
  - wait: {settled: true, within: 1m0s}
  - addNodes: {name: zone-a, nodes: 1, labels: {pool: cache}, podsPerNode: 500}
  - removeNodes: zone-a-2
  - wait: {action: any, within: 10s}
  - wait: {action: any, within: 10s}
  - patch: {spec: {paused: null}}
