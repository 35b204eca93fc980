description: Two replicas of an exposed cluster cannot reach each other for a while. The free ports go back to them at once, and not when all has long been still.
steps:
  - wait: settled
  - {partition: {members: replica, from: last replica}, for: 1m}
  - wait: 25s
  - patch: {metadata: {annotations: {example.com/note: look again}}}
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
spec: {configRef: standard, replicasPerShard: 2, shards: 1, networking: {expose: {type: ClusterIP}}}
