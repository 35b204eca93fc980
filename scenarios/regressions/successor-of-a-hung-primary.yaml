description: A primary hangs before its successor has met it. The successor knows of no slots, and must not pass for a copy.
data: {keys: 300}
steps:
  - wait: settled
  - drain: primary
  - wait: {action: AddMembers}
  - hang: primary
    for: 10s
  - wait: settled
  - expect: {dataLoss: false, lostWrites: 0}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
