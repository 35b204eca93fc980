description: A new shard's primary dies, and its address goes to another shard's. Its replica syncs from that, and is replaced.
data: {keys: 300}
traffic: {writesPerSecond: 40}
steps:
  - wait: settled
  - patch: {spec: {shards: 2}}
  - wait: {action: Attach}
  - wait: 1s
  - crash: shard 0
  - wait: {action: AddMembers}
  - reuseIPs: true
  - nodeDown: zone-c
  - wait: 1s
  - heal: nodeDown
  - wait: 1m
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
