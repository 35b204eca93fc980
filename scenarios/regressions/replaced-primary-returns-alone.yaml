description: An abandoned primary wakes while the member that took its slots hangs. That one is given up, and wakes too, but does not take them back.
data: {keys: 300}
traffic: {writesPerSecond: 10}
steps:
  - wait: settled
  - crash: primary
  - wait: {action: AddMembers}
  - {hang: primary, for: 40s}
  - wait: {action: RestartSlots}
  - {operatorDown: true, for: 1m}
  - wait: 59s
  - {hang: newest member, for: 45s}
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
spec: {imageRef: valkey, abandonShardAfter: 20s, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 1, shards: 1}
