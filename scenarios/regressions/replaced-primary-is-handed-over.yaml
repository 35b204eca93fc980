description: A primary that was replaced wakes while its successor is cut off. It is not handed over to a newcomer, which would beat the successor.
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - {hang: primary, for: 1m}
  - wait: {action: AddMembers}
  - wait: {action: Tune}
  - {rejectPeers: primary, for: 5s}
  - {rejectOperator: primary, for: 5s}
  - wait: 1s
  - heal: hang
  - wait: 20s
  - expect: {actions: {HandOver: 0}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 1, shards: 1}
