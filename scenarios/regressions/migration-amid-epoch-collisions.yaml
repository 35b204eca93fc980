description: Newcomers have just made a source take a new epoch. A target that has not heard of it takes the same one, and the source wins its slots back.
seed: 18935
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
  keys: 2000
traffic:
  writesPerSecond: 10
steps:
  - wait: {settled: true, within: 5m0s}
  - patch: {spec: {shards: 1}}
  - wait: 13.886s
  - patch: {spec: {placement: {nodeSelector: {pool: cache}}}}
  - wait: {settled: true, within: 1m0s}
  - drain: primary of shard 1
    for: 19.894s
  - patch: {spec: {shards: 4}}
  - wait: {action: Attach, within: 10s}
  - wait: 8ms
  - patch: {spec: {shards: 8}}
  - wait: {settled: true, within: 1m0s}
