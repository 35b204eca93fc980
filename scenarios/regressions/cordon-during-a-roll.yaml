description: A zone is cordoned while a roll has a successor in the other. That successor must not stand in for the cordoned member while a third zone works.
seed: 5160
zones:
  - name: zone-a
    nodes: 2
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-b
    nodes: 2
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-c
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
    spec: {configRef: red, replicasPerShard: 1, shards: 1}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyConfig
    metadata: {name: blue}
    spec: {baseRef: base}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyCluster
    metadata: {name: blue}
    spec: {configRef: blue, replicasPerShard: 0, shards: 1}
data:
  keys: 300
steps:
  - wait: {settled: true, within: 5m0s}
  - patch: {kind: ValkeyImage, name: old, spec: {tag: 9.0.3-alpine}}
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/150}}}
    cluster: blue
  - wait: 2.301s
    cluster: blue
  - cordon: zone-b
    cluster: blue
    for: 38.731s
  - wait: {action: any, within: 10s}
    cluster: blue
  - wait: {action: HandOver, within: 10s}
    cluster: blue
  - wait: 1ms
    cluster: blue
