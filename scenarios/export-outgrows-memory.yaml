description: A migration would take its source over the memory limit, so it is stopped, and tried again in smaller parts.
data: {keys: 85000, valueBytes: 4200}
steps:
  - wait: settled
  - overwrites: 90Mi
  - patch: {spec: {shards: 2}}
  - wait: {settled: true, within: 20m}
  - expect: {shards: 2, lostWrites: 0, replacedPods: 0, events: [{reason: CancelMigrations, message: of a limit of 512 MiB}]}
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
