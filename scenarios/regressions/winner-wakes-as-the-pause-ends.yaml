description: A replica wins a hand-over and hangs before anyone hears of that. It wakes just after its primary has begun to serve again, and must not undo those writes.
seed: 2
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 0/1}}}
  - wait: {action: HandOver, within: 10s}
  - wait: 30ms
  - {hang: newest member, for: 5.7s}
  - wait: 7s
  - wait: settled
  - expect: {lostWrites: 0}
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
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: base, replicasPerShard: 1, shards: 1}
