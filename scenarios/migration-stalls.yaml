description: A migration that makes no progress is cancelled and tried again.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - stallMigrations: true
  - patch: {spec: {shards: 3}}
  - wait: {action: CancelMigrations, within: 1m}
  - heal: stallMigrations
  - wait: settled
  - expect:
      events: [{type: Warning, message: is stuck}]
      shards: 3
      lostWrites: 0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.1.0
  version: 9.1.0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
