description: A sync would take its primary over the memory limit, so it is stopped. More memory, given in place, lets it through.
data: {keys: 85000, valueBytes: 4200}
steps:
  - wait: settled
  - overwrites: 60Mi
  - patch: {spec: {replicasPerShard: 1}}
  - wait: 3m
  - expect:
      conditions: {Progressing: {reason: Blocked, message: of a limit of 512 MiB}}
      actions: {StopSync: {min: 2, max: 8}}
      replacedPods: 0
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {memory: 1Gi}}}
  - wait: {action: Grow, within: 10s}
  - wait: {settled: true, within: 3m}
  - expect: {replicasPerShard: 1, lostWrites: 0, dataLoss: false}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 512Mi}, valkey: {client-output-buffer-limit: replica 0 0 0}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
