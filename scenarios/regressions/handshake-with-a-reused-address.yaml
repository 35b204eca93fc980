description: A member dies just as a newcomer is told to meet it. The handshake is retried until a pod of another cluster has the address.
seed: 15126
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
    spec: {configRef: red, replicasPerShard: 2, shards: 5}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyConfig
    metadata: {name: green}
    spec: {baseRef: base}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyCluster
    metadata: {name: green}
    spec: {configRef: green, replicasPerShard: 2, shards: 3}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyConfig
    metadata: {name: blue}
    spec: {baseRef: base}
  - apiVersion: valkey.gomomento.com/v1alpha1
    kind: ValkeyCluster
    metadata: {name: blue}
    spec: {configRef: blue, replicasPerShard: 2, shards: 5}
data:
  keys: 300
steps:
  - wait: {settled: true, within: 5m0s}
  - cordon: zone-b
    for: 11.839s
  - wait: 2.976s
  - reuseIPs: true
    cluster: blue
  - crash: shard 3
    cluster: blue
  - addNodes: {name: zone-a, nodes: 1, labels: {pool: cache}, podsPerNode: 500}
    cluster: green
  - removeNodes: zone-a-1
    cluster: green
  - wait: {action: any, within: 10s}
    cluster: green
  - wait: {action: HandOver, within: 10s}
    cluster: green
  - wait: 3ms
    cluster: green
