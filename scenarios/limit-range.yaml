description: The namespace gives pods the memory limit that their config does not. It sets maxmemory all the same.
before:
  - limitRange: 128Mi
data: {keys: 40000, valueBytes: 2000}
steps:
  - wait: settled
  - expect: {settings: {maxmemory: "100663296"}}
  - load: {keys: 40000, valueBytes: 2000}
  - wait: 10s
  - expect: {replacedPods: 0, evictedKeys: {min: 1}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, valkey: {maxmemory-policy: allkeys-lru}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 1}
