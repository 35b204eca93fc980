# yaml-language-server: $schema=scenario.schema.json
description: One of two clusters is deleted. Nothing is left of it, and the other is untouched.
zones: [zone-a, zone-b, zone-c]
data: {keys: 1000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: both have formed
  - delete: ValkeyCluster/doomed
  - wait: {until: {gone: true}, within: 1m}
    cluster: doomed
  - wait: settled
  - expect: {members: 2, replacedPods: 0, failovers: 0, lostWrites: 0}
    cluster: neighbour
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey-9-1}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey-9-1
  resources: {cpu: 500m, memory: 256Mi}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: doomed}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: neighbour}
spec:
  configRef: standard
  shards: 1
  replicasPerShard: 1
