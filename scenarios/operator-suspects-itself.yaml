description: No member answers or passes its probe, but every Node runs. The operator gives nothing up.
data: {keys: 10000}
steps:
  - wait: settled
  - operatorPartition: all
  - failProbes: all
  - wait: 10m
  - expect: {message: the fault may be the operator's, members: 6}
  - heal: all
  - wait: settled
  - expect: {replacedPods: 0, dataLoss: false, lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 3, replicasPerShard: 1}
