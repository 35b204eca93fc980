# yaml-language-server: $schema=scenario.schema.json
description: Thirty members meet at once. Some end a handshake without the other's slots, and the operator does not wait for gossip to tell them.
zones: [zone-a, zone-b, zone-c]
steps:
  - wait: {until: {state: Active}, within: 5s}
  - expect: {shards: 15, replicasPerShard: 1, failovers: 0}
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
metadata: {name: demo}
spec:
  configRef: standard
  shards: 15
  replicasPerShard: 1
  placement: {zoneSpread: required}
