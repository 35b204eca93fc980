description: A snapshot has to be stopped just as the operator tries a port that leads nowhere yet. The pass must not wait for that.
seed: 51551774
zones:
  - {name: zone-a, nodes: 3}
  - {name: zone-b, nodes: 3}
  - {name: zone-c, nodes: 3}
data: {keys: 300}
steps:
  - wait: settled
  - load: {keys: 1000, valueBytes: 23000}
  - apply: {apiVersion: valkey.gomomento.com/v1alpha1, kind: ValkeyBackupStore, metadata: {name: shelf}, spec: {s3: {bucket: backups}}}
  - patch: {spec: {backup: {keep: 2, refillLostShards: true, storeRef: shelf}}}
  - backup: first
  - patch: {spec: {networking: {expose: {annotations: {valkey-sim/proxy-lag: 8s}, type: ClusterIP}}}}
  - {overwrites: 6Mi, for: 54.704s}
  - {slowStore: 54.704s, for: 54.704s}
  - load: {keys: 3000, valueBytes: 23000}
  - wait: 20s
  - heal: all
  - patch: {spec: {backup: {refillLostShards: false}}}
  - patch: {metadata: {annotations: {valkey.gomomento.com/allow-eviction: 'true'}}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: old}
spec: {repository: valkey/valkey, tag: 9.0.3, version: 9.0.3}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: base}
spec: {imageRef: old, resources: {cpu: 100m, memory: 64Mi}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: red}
spec: {baseRef: base, valkey: {maxmemory-policy: allkeys-lru}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: red}
spec: {configRef: red, replicasPerShard: 0, shards: 1}
