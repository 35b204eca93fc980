description: A raise of memory is undone after it was made in place, and on an API server that cannot resize, the roll goes on without.
data: {keys: 85000, valueBytes: 4200}
steps:
  - wait: settled
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {memory: 1Gi}}}
  - wait: {action: Grow, within: 10s}
  - expect: {settings: {maxmemory: "402653184"}}
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {memory: 512Mi}}}
  - wait: settled
  - noResize: true
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {memory: 1Gi}}}
  - wait: settled
  - expect: {lostWrites: 0, events: [{reason: Grow, type: Warning, message: cannot resize}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 512Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
