description: A replica is cut off with most primaries, which elect it out of sight. Slots that moved out of its shard meanwhile would go back to it.
seed: 10761
zones:
  - name: zone-a
    nodes: 1
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-b
    nodes: 1
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-c
    nodes: 1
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
    spec: {configRef: red, replicasPerShard: 1, shards: 2}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyConfig
    metadata: {name: green}
    spec: {baseRef: base}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyCluster
    metadata: {name: green}
    spec: {configRef: green, replicasPerShard: 1, shards: 3}
data:
  keys: 2000
traffic:
  writesPerSecond: 40
steps:
  - wait: {settled: true, within: 5m0s}
  - cordon: replica of shard 1
    for: 18.705s
  - patch: {kind: ValkeyConfig, name: red, spec: {imageRef: mistyped}}
  - wait: {settled: true, within: 1m0s}
  - patch: {kind: ValkeyConfig, name: red, spec: {imageRef: null}}
  - nodeIsolated: replica of shard 0
    for: 24.739s
  - reuseIPs: true
  - crash: primary of shard 1
  - wait: {action: MoveSlots, within: 10s}
  - wait: {action: any, within: 10s}
  - patch: {spec: {shards: 4}}
    cluster: green
  - wait: 25.832s
    cluster: green
