description: A primary hangs before its successor has met it. The successor knows of no slots, and must not pass for a copy.
seed: 3292
zones:
  - name: zone-a
    nodes: 3
    labels: {pool: cache}
    podsPerNode: 500
  - name: zone-b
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
    spec: {configRef: red, replicasPerShard: 0, shards: 1}
data:
  keys: 300
steps:
  - wait: {settled: true, within: 5m0s}
  - addNodes: {name: zone-a, nodes: 1, labels: {pool: cache}, podsPerNode: 500}
  - drain: primary of shard 0
  - wait: 579ms
  - hang: primaries
    for: 7.561s
  - patch: {kind: Secret, name: red-operator-auth, stringData: {operator-password: chosen-32c11edd87b0b758}}
  - wait: {action: HandOver, within: 10s}
