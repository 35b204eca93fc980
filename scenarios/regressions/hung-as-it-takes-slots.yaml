description: A primary hangs just as a migration gives it slots and an epoch that nobody hears of. It is replaced, and must not win its shard back when it wakes.
seed: 213600364
zones:
  - {name: zone-a, nodes: 3}
  - {name: zone-b, nodes: 3}
  - {name: zone-c, nodes: 3}
  - {name: zone-d, nodes: 3}
data: {keys: 300}
traffic:
  writesPerSecond: 10
steps:
  - wait: settled
  - patch: {spec: {shards: 1}}
  - wait: 198ms
  - hang: primary of shard 0
    for: 18.26s
  - wait: 17.26s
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
spec: {baseRef: base, valkey: {io-threads: "2"}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 2, shards: 2}
