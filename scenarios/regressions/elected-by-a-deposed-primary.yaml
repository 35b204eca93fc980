description: A Node is cut off just after a hand-over. The old primary, which has not heard of that, helps to elect a replica of another shard, whose primary serves on and must keep its writes.
seed: 213598541
zones:
  - {name: zone-a, nodes: 2}
before:
  - certificate: {secret: red-tls, issuer: ca, trust: [ca], names: [red.default.svc.cluster.local, '*.red.default.svc.cluster.local', red-ports.default.svc.cluster.local, red.default.svc.example.internal, '*.red.default.svc.example.internal', red-ports.default.svc.example.internal, red.example.com, red.example.org]}
data: {keys: 2000}
traffic:
  writesPerSecond: 10
steps:
  - wait: settled
  - patch: {spec: {maxParallelShards: 50%}}
  - patch: {kind: ValkeyConfig, name: base, spec: {imageRef: new}}
  - wait: {settled: true, within: 1m0s}
  - addUser: by_hand
  - wait: 10s
  - addUser: by_hand
  - wait: 10s
  - patch: {spec: {networking: {clusterDomain: example.internal, preferredEndpointType: Hostname}}}
  - addUser: by_hand
  - wait: 783ms
  - patch: {spec: {replicasPerShard: 2, shards: 2}}
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 2/714}}}
  - wait: {action: Attach, within: 10s}
  - wait: {action: HandOver, within: 10s}
  - wait: 18ms
  - addUser: by_hand
  - nodeIsolated: replica of shard 1
    for: 36.89s
  - wait: 1m
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: new}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: mistyped}
spec: {repository: valkey/valkey, tag: nine, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyRole
metadata: {name: app}
spec: {categories: [{access: allow, name: read}, {access: allow, name: write}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: base}
spec: {imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 1, shards: 3, tls: {secretRef: red-tls}}
