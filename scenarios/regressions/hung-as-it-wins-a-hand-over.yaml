description: A replica wins a hand-over, and hangs before anyone hears of that. Its primary goes on serving, and must keep the shard when the replica wakes.
seed: 51576435
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
  - {name: zone-c, nodes: 2}
data: {keys: 300}
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: base, spec: {liveSettings: true, valkey: {lfu-decay-time: '2'}}}
  - restartOperator: {beforeWrite: 8}
  - wait: 10s
  - wait: 10s
  - wait: 5ms
  - patch: {spec: {shards: 9}}
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 1s}, type: ClusterIP}}}}
  - wait: 10s
  - wait: 10s
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 1/833}}}
  - wait: 58ms
  - {hang: [primary of shard 1, newest member], for: 24.306s}
  - wait: 23.306s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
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
spec: {configRef: red, replicasPerShard: 1, shards: 1}
