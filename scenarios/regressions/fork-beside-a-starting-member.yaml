description: A sync has to be stopped just as new pods have addresses, but no servers yet. The pass must not wait for them.
data: {keys: 2000}
steps:
  - wait: settled
  - load: {keys: 1500, valueBytes: 23000}
  - slowSync: 8s
  - overwrites: 6Mi
  - patch: {spec: {replicasPerShard: 1}}
  - wait: {action: Attach}
  - wait: 2s
  - patch: {spec: {shards: 2}}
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
