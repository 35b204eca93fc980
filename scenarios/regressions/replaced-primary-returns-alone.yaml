description: An abandoned primary wakes while the member that took its slots hangs. That one is given up, and wakes too, but does not take them back.
seed: 216058912
zones:
  - {name: zone-a, nodes: 3}
  - {name: zone-b, nodes: 3}
data: {keys: 300}
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: base, spec: {liveSettings: true, valkey: {lfu-decay-time: '2'}}}
  - wait: 1.386s
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 8s}, type: ClusterIP}}}}
  - wait: 8.847s
  - wait: 3.94s
  - crash: primary of shard 0
  - wait: 1.452s
  - {hang: primary of shard 0, for: 27.658s}
  - wait: 26.658s
  - {operatorDown: true, for: 2m52.585s}
  - wait: 2m52.267s
  - {hang: primary of shard 0, for: 44.187s}
  - wait: 10s
  - wait: 10s
  - wait: 1ms
  - patch: {kind: ValkeyConfig, name: red, spec: {acl: [{passwordHashes: [abababababababababababababababababababababababababababababababab], permissions: [{keys: [{pattern: '*'}], roleRef: app}], username: platform}]}}
  - wait: 24.152s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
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
spec: {configRef: red, replicasPerShard: 1, shards: 1}
