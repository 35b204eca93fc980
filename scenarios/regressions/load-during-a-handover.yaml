description: Keys are loaded just as a migration hands slots over. A paused primary must not take them.
seed: 6989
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
    spec: {configRef: red, replicasPerShard: 1, shards: 8}
data:
  keys: 300
steps:
  - patch: {spec: {placement: {nodeSelector: {pool: cache}}}}
  - wait: {action: Attach, within: 10s}
  - wait: 1ms
  - patch: {kind: ValkeyConfig, name: red, spec: {resources: {cpu: 200m, memory: 128Mi}}}
  - deletePod: [primary of shard 3, replica of shard 4]
  - patch: {spec: {replicasPerShard: 1, shards: 9}}
