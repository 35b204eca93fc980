description: A refill ends, and its primary dies, while the operator is down. The slots are not said to be refilled.
data: {keys: 300}
steps:
  - wait: settled
  - backup: first
  - wait: settled
  - crash: primary
  - wait: {action: StartMover}
  - {operatorDown: true, for: 12s}
  - wait: 8s
  - crash: newest member
  - wait: 5s
  - wait: settled
  - expect: {lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 0, shards: 2, backup: {storeRef: shelf, refillLostShards: true}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyBackupStore
metadata: {name: shelf}
spec: {s3: {bucket: backups}}
