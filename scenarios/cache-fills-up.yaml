description: maxmemory defaults to three quarters of the memory limit, so a full cache evicts keys and is not killed.
data: {keys: 40000, valueBytes: 1000}
traffic: {writesPerSecond: 100, valueBytes: 10000}
steps:
  - wait: settled
  - wait: 30s
  - expect:
      objects:
        - kind: ValkeyNode
          of: all
          has: {spec: {valkeySettings: {maxmemory: "50331648"}}} # 48 MiB
      evictedKeys: {min: 1}
      replacedPods: 0
      lostWrites: 0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec:
  repository: valkey/valkey
  tag: 9.1.0
  version: 9.1.0
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec:
  imageRef: valkey
  resources: {memory: 64Mi}
  valkey: {maxmemory-policy: allkeys-lru}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 1
  replicasPerShard: 1
