description: Both pods of a shard are deleted while its primary is cut off from its peers. The successor must end up serving the slots, not be sent to take over again and again.
seed: 1
zones: [zone-a, zone-b]
data: {keys: 500}
steps:
  - wait: settled
  - partition: primary of shard 1
    for: 2m
  - deletePod: replica of shard 1
  - deletePod: primary of shard 1
  - wait: {settled: true, within: 10m}
  - expect: {slotsServed: 16384, members: 4, actions: {Promote: {max: 3}}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 2, replicasPerShard: 1}
