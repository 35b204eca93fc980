description: Writes overrun the replica's buffer in every sync. Attempts are spaced out, and a larger buffer applies without a roll.
data: {keys: 10000}
steps:
  - wait: settled
  - slowSync: 10s
  - overwrites: 2Mi
  - patch: {spec: {replicasPerShard: 1}}
  - wait: 5m
  - expect:
      conditions: {Progressing: {reason: Blocked, message: may queue 256 KiB for a replica}}
      events: [{reason: Blocked, type: Warning, message: keep failing, count: 1}]
      actions: {Tune: {max: 20}}
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: {client-output-buffer-limit: replica 64mb 0 0}}}
  - wait: {settled: true, within: 3m}
  - expect: {replicasPerShard: 1, lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 512Mi}, valkey: {client-output-buffer-limit: replica 256kb 0 0, repl-backlog-size: 16kb}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
