description: A primary's pod turns ready late. The cluster is not Active until its name resolves.
seed: 16802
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
    spec: {configRef: red, replicasPerShard: 0, shards: 4, tls: {secretRef: red-tls}}
data:
  keys: 300
traffic:
  writesPerSecond: 10
steps:
  - failPull: all
    for: 1.06s
  - nodeIsolated: primary of shard 2
    for: 11.951s
  - wait: {action: Meet, within: 10s}
  - wait: {action: any, within: 10s}
  - lostReplies: 5
    for: 19.792s
  - wait: 4.484s
