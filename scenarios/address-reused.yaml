description: An empty newcomer gets the address of a dead primary. The replica that still dials it is promoted with its data.
data: {keys: 10000}
steps:
  - wait: settled
  # The new replica's pod is placed only once the primary has died, while the operator is away.
  - noCapacity: [zone-a, zone-b, zone-c]
  - patch: {spec: {replicasPerShard: 2}}
  - wait: {action: AddMembers}
  - operatorDown: true
    for: 1m
  - reuseIPs: true
  - crash: primary
  - wait: 2s
  - heal: noCapacity
  - wait: settled
  - expect: {failovers: 1, replicasPerShard: 2, dataLoss: false, lostWrites: 0}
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
  shards: 1
  replicasPerShard: 1
