description: A primary answers again before its pod is ready, so its name does not resolve. The cluster is not settled until it does.
seed: 2712
zones:
  - name: zone-a
    nodes: 1
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-b
    nodes: 1
    labels: {pool: cache}
    podsPerNode: 500
lenient: true
before:
  - certificate: {secret: red-tls, issuer: ca, trust: [ca], names: [red.default.svc.cluster.local, '*.red.default.svc.cluster.local', red.default.svc.example.internal, '*.red.default.svc.example.internal']}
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
    spec: {configRef: red, replicasPerShard: 0, shards: 3, tls: {secretRef: red-tls}}
data:
  keys: 2000
traffic:
  writesPerSecond: 10
steps:
  - wait: {settled: true, within: 5m0s}
  - hang: [primary of shard 6, replica of shard 10]
    for: 32.728s
  - crash: primary of shard 10
  - wait: {settled: true, within: 1m0s}
