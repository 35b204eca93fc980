description: Pods run but cannot reach each other, as under a strict network policy. Status points at the cluster bus.
before:
  - partition: {members: zone-a, from: [zone-b, zone-c]}
steps:
  - wait: 1m
  - expect: {state: Creating, message: "16379"}
  - heal: partition
  - wait: {settled: true, within: 2m}
  - expect: {state: Active, shards: 3, replicasPerShard: 1}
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
  shards: 3
  replicasPerShard: 1
