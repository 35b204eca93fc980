description: A new pod gets the address and the port of one that has died, and routes lag by 8 s. The old route answers for it, which must not pass for a proof.
seed: 129312544
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
  - {name: zone-c, nodes: 2}
data: {keys: 2000}
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - patch: {spec: {shards: 4}}
  - patch: {spec: {networking: {expose: {hostname: red.example.org, type: ClusterIP}}}}
  - wait: {action: Meet, within: 10s}
  - wait: 811ms
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 8s}, type: ClusterIP}}}}
  - wait: 10s
  - wait: 490ms
  - crash: shard 1
  - reuseIPs: true
  - wait: {settled: true, within: 1m0s}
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
spec: {configRef: red, replicasPerShard: 0, shards: 1}
