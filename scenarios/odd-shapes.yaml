description: A lone member and a cluster with three replicas a shard both form exactly as asked.
steps:
  - wait: settled
  - cluster: lone
    expect: {state: Active, shards: 1, members: 1, slotsServed: 16384}
  - cluster: deep
    expect: {state: Active, shards: 3, members: 12, replicasPerShard: 3, zonesPerShard: 3}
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
metadata: {name: lone}
spec:
  configRef: standard
  shards: 1
  replicasPerShard: 0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: deep}
spec:
  configRef: standard
  shards: 3
  replicasPerShard: 3
