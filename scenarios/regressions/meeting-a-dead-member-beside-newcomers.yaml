description: A member dies as a newcomer is meeting it, and another cluster's pod gets its address. The meeting must be called off first, though other new pods do not answer yet.
steps:
  - wait: settled
  - patch: {spec: {replicasPerShard: 2}}
  - wait: {action: Meet}
  - patch: {spec: {shards: 2}}
  - wait: 64ms
  - reuseIPs: true
  - crash: primary of shard 0
  - wait: 1s
  - {patch: {spec: {replicasPerShard: 2}}, cluster: other}
  - wait: 10s
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, replicasPerShard: 1, shards: 1}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: other}
spec: {configRef: standard, replicasPerShard: 0, shards: 1}
