description: Heavy writes begin while a backup's fork runs, after it has measured that it copies nothing. It is stopped in time.
data: {keys: 1900, valueBytes: 23000}
steps:
  - wait: settled
  - apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyBackupStore, metadata: {name: shelf}, spec: {s3: {bucket: backups}}}
  - patch: {spec: {backup: {storeRef: shelf}}}
  - {slowStore: 25s, for: 30s}
  - backup: first
  - wait: {action: StartMover}
  - wait: 15s
  - {overwrites: 6Mi, for: 10s}
  - wait: {action: StopSync}
  - wait: settled
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
