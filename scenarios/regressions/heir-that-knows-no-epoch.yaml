description: Every member hangs and is given up, so the one that takes their slots knows no epoch to beat. The old primary must not win its slots back when it returns.
traffic: {writesPerSecond: 200}
data: {keys: 300}
steps:
  - wait: settled
  # The roll's hand-over raises the primary's epoch.
  - patch: {kind: ValkeyConfig, name: standard, spec: {resources: {cpu: 200m}}}
  - wait: settled
  - kubeletDown: primary
  - hang: primary
  - wait: {action: RestartSlots}
  - heal: all
  - wait: settled
  # The new owner has stayed, so the old keys have not come back.
  - expect: {dataLoss: true, lostWrites: {min: 300}}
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
