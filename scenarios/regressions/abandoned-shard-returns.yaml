description: A shard's copies return just as they are given up, and the replica is the last to drop their keys.
seed: 1746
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
    spec: {abandonShardAfter: 20s, imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyConfig
    metadata: {name: red}
    spec: {baseRef: base}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyCluster
    metadata: {name: red}
    spec: {configRef: red, replicasPerShard: 1, shards: 3, tls: {secretRef: red-tls}}
data:
  keys: 2000
steps:
  - wait: {settled: true, within: 5m0s}
  - crash: primary of shard 0
  - wait: {action: Retire, within: 10s}
  - wait: {action: any, within: 10s}
  - patch: {metadata: {annotations: {valkey.gomomento.com/allow-eviction: "true"}}}
  - patch: {spec: {shards: 4}}
  - wait: 1.728s
  - hang: [primary of shard 0, replica of shard 0]
    for: 32.127s
  - wait: {settled: true, within: 1m0s}
