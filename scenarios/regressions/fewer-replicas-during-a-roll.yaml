description: The replica count drops while a successor syncs. Its predecessor holds the only synced copy in their zone, and has to wait for it.
seed: 509
zones:
  - name: zone-a
    nodes: 2
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-b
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
    spec: {baseRef: base, valkey: {maxmemory-policy: allkeys-lru}}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyCluster
    metadata: {name: red}
    spec: {configRef: red, replicasPerShard: 1, shards: 5}
data:
  keys: 300
steps:
  - wait: {settled: true, within: 5m0s}
  - load: {keys: 5000, valueBytes: 23000}
  - patch: {spec: {replicasPerShard: 2}}
  - deletePod: shard 3
  - patch: {spec: {shards: 6}}
  - wait: {settled: true, within: 1m0s}
  - patch: {spec: {networking: {preferredEndpointType: Hostname}}}
  - wait: 6.041s
  - patch: {spec: {replicasPerShard: 1}}
  - patch: {metadata: {annotations: {valkey.gomomento.com/allow-eviction: "true"}}}
