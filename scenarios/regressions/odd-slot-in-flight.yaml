description: An odd slot arrives just as a pass reads its new owner. It must not be given to a second shard, and so have to move on.
seed: 627059463
zones:
  - name: zone-a
    nodes: 3
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-b
    nodes: 3
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-c
    nodes: 3
    labels: {pool: cache}
    podsPerNode: 500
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
    spec: {configRef: red, replicasPerShard: 3, shards: 2}
data:
  keys: 300
steps:
  - wait: {settled: true, within: 5m0s}
  - patch: {spec: {shards: 10}}
  - wait: settled
