description: A primary near its maxmemory is rolled under heavy overwrites, and stays within its limit.
data: {keys: 85000, valueBytes: 4200}
steps:
  - wait: settled
  - overwrites: 20Mi
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: {timeout: "60"}}}
  - wait: {settled: true, within: 30s}
  - expect:
      failovers: 1
      lostWrites: 0
      actions: {StopSync: 0}
      settings: {repl-diskless-load: on-empty-db, rdb-del-sync-files: "yes", dual-channel-replication-enabled: "yes"}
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
