description: A roll takes hostnames away while the operator cannot reach one member, which still redirects by name. It must not come to send clients to "?".
seed: 51523719
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
  - {name: zone-c, nodes: 2}
  - {name: zone-d, nodes: 2}
before:
  - certificate: {secret: red-tls, issuer: ca, trust: [ca], names: [red.default.svc.cluster.local, '*.red.default.svc.cluster.local', red-ports.default.svc.cluster.local, red.default.svc.example.internal, '*.red.default.svc.example.internal', red-ports.default.svc.example.internal, red.example.com, red.example.org]}
data: {keys: 2000}
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - patch: {spec: {networking: {preferredEndpointType: IP}}}
  - {operatorPartition: newest member, for: 24.166s}
  - wait: 10s
  - wait: 10s
  - wait: 11ms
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
spec: {configRef: red, replicasPerShard: 1, shards: 2, tls: {secretRef: red-tls}}
