description: A successor whose sync does not fit is withdrawn. Until its server stops it asks for another, so the primary must go on holding that back.
data: {keys: 300}
steps:
  - wait: settled
  - load: {keys: 1800, valueBytes: 23000}
  - slowSync: 15s
  - overwrites: 6Mi
  - cordon: primary of shard 0
  - wait: {action: StopSync}
  - wait: 4s
  - heal: cordon
  - wait: 10s
  - expect: {dataLoss: false}
  - heal: all
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyImage
metadata: {name: new}
spec: {repository: valkey/valkey, tag: 9.1.0, version: 9.1.0}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyConfig
metadata: {name: standard}
spec: {imageRef: new, resources: {memory: 64Mi}, valkey: {client-output-buffer-limit: replica 0 0 0}}
---
apiVersion: valkey.gomomento.com/v1alpha1
kind: ValkeyCluster
metadata: {name: demo}
spec: {configRef: standard, shards: 1, replicasPerShard: 0}
