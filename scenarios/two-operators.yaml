description: Two operators run at once through a scale-out and a roll, and do no damage.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - secondOperator: true
  - patch: {spec: {shards: 3}}
  - wait: settled
  - patch: {kind: ValkeyImage, name: valkey, spec: {tag: 9.1.0, version: 9.1.0}}
  - wait: settled
  - expect: {image: 9.1.0, members: 6, failovers: 3, lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.0.3
  version: 9.0.3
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
