description: An abandoned primary wakes after the member that took its slots has died. Nobody can tell it of that claim, so it is given the slots again.
data: {keys: 300}
steps:
  - wait: settled
  - {hang: primary, for: 2m}
  - wait: {action: RestartSlots}
  - {operatorDown: true, for: 1s}
  - wait: 1s
  - reuseIPs: true
  - crash: [primary of shard 2, newest member]
  - wait: 15s
  - heal: hang
  - wait: settled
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
spec: {configRef: standard, replicasPerShard: 0, shards: 3}
