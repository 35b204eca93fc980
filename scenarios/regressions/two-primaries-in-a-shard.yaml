description: An abandoned primary returns when only half of its slots have a new owner, so its shard has two. The second must give its slots up.
data: {keys: 300}
steps:
  - wait: settled
  - kubeletDown: primary
  - hang: primary
  - wait: {rule: restore-replicas, action: AddMembers}
  - wait: 300ms
  - noCapacity: all
  - patch: {spec: {shards: 2}}
  - wait: {action: RestartSlots}
  - heal: all
  - wait: {settled: true, within: 3m}
  - expect: {shards: 2, members: 2}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 64Mi}, abandonShardAfter: 20s}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
