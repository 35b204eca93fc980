description: The replica count drops while a successor syncs. Its predecessor holds the only synced copy in their zone, and has to wait for it.
zones: [zone-a, zone-b]
data: {keys: 300}
steps:
  - wait: settled
  - slowSync: 10s
  - cordon: zone-b-1
  - wait: {action: Attach}
  - patch: {spec: {replicasPerShard: 1}}
  - wait: settled
  - expect: {members: 2, zonesPerShard: 2}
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
spec: {configRef: standard, shards: 1, replicasPerShard: 2}
