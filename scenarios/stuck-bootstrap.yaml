description: A new cluster that no Node fits says so. Correcting the spec is enough, and the size may change too.
steps:
  - wait: 1m
  - expect:
      state: Creating
      message: node affinity/selector
      pendingMembers: 6
      slotsServed: 0
  - patch: {spec: {shards: 2, placement: {nodeSelector: null}}}
  - wait: {settled: true, within: 30s}
  - expect: {state: Active, shards: 2, members: 4, slotsMoved: 0}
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
  placement:
    nodeSelector: {pool: memory-optimized} # no Node has this label
