description: A shard is abandoned while its replica hangs, and another shard's newcomer has its dead primary's address. The replica wakes, and does not sync from that.
data: {keys: 300}
steps:
  - wait: settled
  - hang: shard 1
  - wait: 20s
  - reuseIPs: true
  - crash: [replica of shard 0, primary of shard 1]
  - wait: {action: RaiseEpoch}
  - slowPull: 20s
  - wait: 12s
  - heal: hang
  - wait: settled
  - expect: {lostWrites: 0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, abandonShardAfter: 20s, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 1, shards: 2}
