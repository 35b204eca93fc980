description: A member dies just as a newcomer is told to meet it. Valkey would retry the handshake until a pod of another cluster has the address.
zones: [zone-a, zone-b]
data: {keys: 300}
steps:
  - wait: settled
  - reuseIPs: true
  - patch: {spec: {replicasPerShard: 2}}
  - wait: {action: Meet}
  - crash: replica
  # The dead member's own successor must not get its address.
  - noCapacity: zone-a
  - wait: {action: Remove}
  - wait: 2s
  - patch: {spec: {replicasPerShard: 1}}
    cluster: other
  - wait: 20s
  - expect: {members: 2}
    cluster: other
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
spec: {configRef: standard, shards: 1, replicasPerShard: 1, placement: {zones: [zone-a]}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: other}
spec: {configRef: standard, shards: 1, replicasPerShard: 0, placement: {zones: [zone-b]}}
