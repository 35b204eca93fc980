description: The operator goes down just as a sync begins, and the config has lifted the limit on buffers, so nothing stops it. Clients overwrite so much that the fork takes the only copy over its memory limit.
data: {keys: 85000, valueBytes: 4200}
steps:
  - wait: settled
  - overwrites: 120Mi
  - patch: {spec: {replicasPerShard: 1}}
  - wait: {action: Attach}
  - operatorDown: true
    for: 30s
  - wait: 30s
  - heal: overwrites
  - wait: settled
  - expect: {dataLoss: true, members: 2, events: [{reason: DataLoss}, {message: OOMKilled}]}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: valkey}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: valkey, resources: {memory: 512Mi}, valkey: {client-output-buffer-limit: replica 0 0 0}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
