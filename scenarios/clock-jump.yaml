description: The operator's clock jumps while a shard is silent. The shard gets all of its time, and no more.
data: {keys: 10000}
steps:
  - wait: settled
  - hang: shard 1
    for: 90s
  - wait: 40s
  - clockJump: 1h
  - wait: 1m
  - wait: settled
  - expect: {dataLoss: false, lostWrites: 0}
  - hang: replica of shard 0
  - wait: 20s
  - heal: clockJump
  - wait: {action: Retire, within: 45s}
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
