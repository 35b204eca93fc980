description: A drain evicts a primary and its new replica just as the operator retires the replica that the budget counted on. One copy must stay.
seed: 51534488
zones:
  - {name: zone-a, nodes: 2, labels: {pool: cache}}
data: {keys: 300}
steps:
  - wait: settled
  - patch: {metadata: {annotations: {valkey.gomomento.com/failover: 1/249}}}
  - patch: {spec: {placement: {nodeSelector: {pool: missing}}}}
  - wait: 26.882s
  - patch: {spec: {placement: {nodeSelector: null}}}
  - patch: {spec: {networking: {clusterDomain: example.internal, preferredEndpointType: Hostname}}}
  - wait: 3.937s
  - {drain: zone-a, for: 28.547s}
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
spec: {configRef: red, replicasPerShard: 1, shards: 2}
