description: A replica wins a hand-over and dies before its old primary hears of it. That one has the newest copy, and no other is to take over from it.
seed: 44536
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
    spec: {configRef: red, replicasPerShard: 2, shards: 1}
data:
  keys: 2000
steps:
  - wait: {settled: true, within: 5m0s}
  - nodeIsolated: zone-c
    for: 1.951s
  - wait: {action: Promote, within: 10s}
  - wait: {action: Attach, within: 10s}
  - hang: migrating member
    for: 42.903s
  - wait: {action: Retire, within: 10s}
  - wait: 138ms
  - nodeIsolated: replica of shard 0
    for: 1.601s
  - patch: {kind: ValkeyConfig, name: red, spec: {valkey: {timeout: "83"}}}
  - wait: {settled: true, within: 1m0s}
  - patch: {kind: ValkeyImage, name: old, spec: {tag: 9.0.3-alpine}}
  - wait: {action: HandOver, within: 10s}
  - wait: 26ms
  - addNodes: {name: zone-a, nodes: 1, labels: {pool: cache}, podsPerNode: 500}
  - removeNodes: zone-a-1
