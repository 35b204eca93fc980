description: A member has to move just as the zones are narrowed, and its successor goes to a zone that is no longer wanted. It must take the member's place all the same.
seed: 51584133
zones:
  - {name: zone-a, nodes: 2, labels: {pool: cache}}
  - {name: zone-b, nodes: 2, labels: {pool: cache}}
  - {name: zone-c, nodes: 2, labels: {pool: cache}}
data: {keys: 300}
steps:
  - wait: settled
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 1/121}}}
  - patch: {spec: {placement: {nodeSelector: {pool: cache}}}}
  - wait: {action: any, within: 10s}
  - wait: 10s
  - sidecar: true
  - evict: newest member
  - wait: 14.291s
  - sidecarDies: [primaries, newest member]
  - wait: 10s
  - wait: {action: Meet, within: 10s}
  - patch: {spec: {placement: {zones: [zone-b, zone-c]}}}
  - wait: {settled: true, within: 1m}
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
spec: {configRef: red, replicasPerShard: 1, shards: 2}
