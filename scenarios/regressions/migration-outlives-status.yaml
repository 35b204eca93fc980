description: A migration is stuck when the status is lost and the edit is undone. It is found and cancelled all the same.
data: {keys: 300}
steps:
  - wait: settled
  - {stallMigrations: true, for: 20s}
  - patch: {spec: {shards: 1}}
  - wait: {action: MoveSlots}
  - wait: 800ms
  - wipeStatus: true
  - patch: {spec: {shards: 3}}
  - wait: settled
  - expect: {slotsMoved: 0}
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
spec: {configRef: standard, replicasPerShard: 0, shards: 3}
