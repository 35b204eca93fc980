description: A takeover ends on the epoch of a hung shard's primary. That wakes after its slots have started empty, finds no tie to break, and does not win them back.
seed: 338545406
zones:
  - {name: zone-a, nodes: 3}
  - {name: zone-b, nodes: 3}
data: {keys: 300}
traffic:
  writesPerSecond: 10
steps:
  - wait: settled
  - {hang: shard 1, for: 42s}
  - wait: 30s
  - crash: primary of shard 0
  - wait: {action: RestartSlots}
  - wait: 10s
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
spec: {abandonShardAfter: 20s, imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 2, shards: 2}
