description: Slots start empty on newcomers that have met each other, but never the primary that hangs. It wakes, and does not take them back.
seed: 216068581
zones:
  - {name: zone-a, nodes: 2}
  - {name: zone-b, nodes: 2}
data: {keys: 2000}
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - deletePod: replica of shard 0
  - wait: {action: Tune, within: 10s}
  - crash: primary of shard 0
  - wait: {action: Meet, within: 10s}
  - wait: 13ms
  - {hang: primaries, for: 34.691s}
  - wait: 33.691s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: base}
spec: {abandonShardAfter: 20s, imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 2, shards: 1}
