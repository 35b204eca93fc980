description: A setting that Valkey rejects stalls the roll. A member that dies meanwhile comes back with the last good ones.
data: {keys: 10000}
traffic: {writesPerSecond: 100}
steps:
  - wait: settled
  - mark: mistyped setting
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: {maxmemory-polcy: allkeys-lru}}}
  - wait: 20s
  - expect:
      conditions:
        Degraded: false
        Progressing: {reason: Blocked, message: maxmemory-polcy}
      failovers: 0
  - crash: replica of shard 0
  - wait: {until: {replicasPerShard: 1}, within: 30s}

  - mark: a setting that the operator owns
  - patch: {kind: ValkeyConfig, name: standard, spec: {valkey: {maxmemory-polcy: null, port: "7000"}}}
  - wait: settled
  - expect:
      objects:
        - {kind: ValkeyConfig, name: standard, has: {status: {overriddenSettings: [port]}}}
      failovers: 0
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
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec:
  configRef: standard
  shards: 2
  replicasPerShard: 1
