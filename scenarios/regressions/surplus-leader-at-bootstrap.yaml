description: An outdated member is first in line to lead a shard that has one too many. Nothing can sync before there are slots, so it must not wait for its successor to.
seed: 22397
zones:
  - name: zone-a
    nodes: 3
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
data:
  keys: 300
steps:
  - patch: {spec: {shards: 3}}
  - apiErrors: 10
    for: 50.341s
  - wait: 270ms
  - patch: {spec: {placement: {zones: [zone-a]}}}
  - patch: {spec: {replicasPerShard: 0}}
