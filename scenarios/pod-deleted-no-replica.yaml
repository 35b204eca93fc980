description: Deleting a pod goes round its budget. A shard with no replica survives only if a successor syncs before the pod stops.
data: {keys: 9000}
steps:
  - wait: settled
  - deletePod: primary of shard 0
  - wait: settled
  - expect: {failovers: 1, dataLoss: false, lostWrites: 0}
  - slowSync: 30s # as with a few GiB of data
  - deletePod: primary of shard 1
  - wait: settled
  - expect:
      dataLoss: true
      slotsServed: 16384
      lostWrites: {min: 2900, max: 3100} # one shard of three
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
  replicasPerShard: 0
